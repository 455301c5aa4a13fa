# The classes of the built-in terrain model. Point ids are SemanticKITTI's.
asphalt: {masks: [1], points: [40, 44, 60]}  # Road, parking and lane marking.
cobblestones: {masks: [2]}                   # With setts and paving blocks.
grass: {masks: [3], points: [72]}            # SemanticKITTI's terrain: mostly verges.
gravel: {masks: [4]}                         # With unpaved road.
dirt: {masks: [5]}
water: {masks: [7]}
snow: {masks: [8]}
sand: {masks: [9]}
