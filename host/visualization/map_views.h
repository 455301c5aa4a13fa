// Draws top views of a map in host memory, with the map frame's x axis up. A pixel that covers several cells shows
// the most hazardous one.
#pragma once

#include <string>
#include <vector>

#include "tussock/map.h"
#include "tussock/transform.h"
#include "visualization/canvas.h"

namespace tussock::visualization {

/// Draws the cost layer with its moving objects, a legend, a scale bar and the robot. The canvas size is the same for
/// every map.
Canvas draw_cost_map(const Map& map, const WorldPose& T_world_robot, const std::string& title);

/// Draws the cost layer as `draw_cost_map` does, and a panel for each of the other layers.
Canvas draw_map_layers(const Map& map, const WorldPose& T_world_robot, const std::string& title,
                       const std::vector<std::string>& terrain_classes);

}  // namespace tussock::visualization
