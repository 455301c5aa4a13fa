# Replace these sections in your Nav2 parameters. Match the footprint to Tussock's `robot:`, and keep each cost map
# smaller than Tussock's.
#
# trinary_costmap      By default the static layer makes every cost below lethal free.
# unknown_cost_value   No cell has 254, so unknown cells (-1, read as 255) pass the lethal threshold. Nav2's
#                      controllers would otherwise drive over unknown cells.
# heartbeat            Adds no cost, because the next layer overwrites it. If the node crashes, it marks the cost map as
#                      stale, which stops Nav2. The static layer would retain the last map indefinitely.

local_costmap:
  local_costmap:
    ros__parameters:
      global_frame: odom
      robot_base_frame: base_link
      rolling_window: true
      width: 12
      height: 12
      resolution: 0.2
      update_frequency: 10.0
      publish_frequency: 2.0
      footprint: "[[0.4, 0.3], [0.4, -0.3], [-0.4, -0.3], [-0.4, 0.3]]"
      trinary_costmap: false
      lethal_cost_threshold: 100
      track_unknown_space: true
      unknown_cost_value: 254
      plugins: [heartbeat, tussock, inflation]
      heartbeat:
        plugin: nav2_costmap_2d::ObstacleLayer
        observation_sources: solid
        solid:
          topic: /tussock/solid
          data_type: PointCloud2
          expected_update_rate: 0.5
          marking: false
          clearing: true
          raytrace_max_range: 0.1
      tussock:
        plugin: nav2_costmap_2d::StaticLayer
        map_topic: /tussock/costmap
        map_subscribe_transient_local: true
      inflation:
        plugin: nav2_costmap_2d::InflationLayer
        inflation_radius: 1.0
        cost_scaling_factor: 3.0

global_costmap:
  global_costmap:
    ros__parameters:
      global_frame: odom
      robot_base_frame: base_link
      rolling_window: true
      width: 50
      height: 50
      resolution: 0.2
      update_frequency: 2.0
      publish_frequency: 2.0
      footprint: "[[0.4, 0.3], [0.4, -0.3], [-0.4, -0.3], [-0.4, 0.3]]"
      trinary_costmap: false
      lethal_cost_threshold: 100
      track_unknown_space: true
      unknown_cost_value: 254
      plugins: [heartbeat, tussock, inflation]
      heartbeat:
        plugin: nav2_costmap_2d::ObstacleLayer
        observation_sources: solid
        solid:
          topic: /tussock/solid
          data_type: PointCloud2
          expected_update_rate: 0.5
          marking: false
          clearing: true
          raytrace_max_range: 0.1
      tussock:
        plugin: nav2_costmap_2d::StaticLayer
        map_topic: /tussock/costmap
        map_subscribe_transient_local: true
      inflation:
        plugin: nav2_costmap_2d::InflationLayer
        inflation_radius: 1.0
        cost_scaling_factor: 3.0

planner_server:
  ros__parameters:
    planner_plugins: [GridBased]
    GridBased:
      plugin: nav2_smac_planner::SmacPlanner2D  # On Humble, nav2_smac_planner/SmacPlanner2D.
      allow_unknown: false
      cost_travel_multiplier: 2.0
