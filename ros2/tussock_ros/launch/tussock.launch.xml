<launch>
  <arg name="points" default="/points" description="PointCloud2 topic, in the lidar's frame"/>
  <arg name="cameras" default="" description="Image topics, separated by commas"/>
  <arg name="config" default="" description="Path of a Tussock configuration file"/>
  <arg name="terrain_network" default="false" description="Classify the images with the network of tussock[vision]"/>
  <arg name="network_model" default="" description="Directory with its copy of facebook/dinov2-small"/>
  <arg name="world_frame" default="odom"/>
  <arg name="robot_frame" default="base_link"/>
  <arg name="max_age_s" default="0.5" description="Maximum age of a scan, in seconds. Older scans are dropped"/>
  <arg name="watchdog_s" default="0.5" description="Time without a usable scan after which free cells become unknown, in seconds"/>
  <arg name="use_sim_time" default="false" description="Set to true for a bag that is played with its clock"/>
  <arg name="rviz" default="false"/>

  <node pkg="tussock_ros" exec="node" name="tussock" output="screen">
    <remap from="points" to="$(var points)"/>
    <param name="cameras" value="$(var cameras)" type="str"/>
    <param name="config" value="$(var config)" type="str"/>
    <param name="terrain_network" value="$(var terrain_network)" type="bool"/>
    <param name="network_model" value="$(var network_model)" type="str"/>
    <param name="world_frame" value="$(var world_frame)" type="str"/>
    <param name="robot_frame" value="$(var robot_frame)" type="str"/>
    <param name="max_age_s" value="$(var max_age_s)" type="float"/>
    <param name="watchdog_s" value="$(var watchdog_s)" type="float"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
  </node>

  <node if="$(var rviz)" pkg="rviz2" exec="rviz2"
        args="-d $(find-pkg-share tussock_ros)/config/tussock.rviz -f $(var world_frame)">
    <param name="use_sim_time" value="$(var use_sim_time)"/>
  </node>
</launch>
