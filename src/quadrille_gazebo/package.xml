<?xml version="1.0"?>
<package format="3">
  <name>quadrille_gazebo</name>
  <version>0.1.0</version>
  <description>A Gazebo Harmonic system that runs joint servos and steps in lock-step with Quadrille's stage.</description>
  <maintainer email="maintainers@users.noreply.quadrille.example">Quadrille maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>

  <depend>gz_plugin_vendor</depend>
  <depend>gz_sim_vendor</depend>
  <depend>sdformat_vendor</depend>
  <exec_depend>gz_tools_vendor</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
