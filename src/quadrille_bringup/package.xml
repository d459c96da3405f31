<?xml version="1.0"?>
<package format="3">
  <name>quadrille_bringup</name>
  <version>0.1.0</version>
  <description>Quadrille's launch files, robot description, settings and rulesets.</description>
  <maintainer email="maintainers@users.noreply.quadrille.example">Quadrille maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <exec_depend>ament_index_python</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>quadrille_core</exec_depend>
  <exec_depend>quadrille_gazebo</exec_depend>
  <exec_depend>quadrille_go2</exec_depend>
  <exec_depend>quadrille_ros</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>ros_gz_bridge</exec_depend>
  <exec_depend>ros_gz_sim</exec_depend>
  <exec_depend>rviz2</exec_depend>
  <test_depend>ament_cmake_pytest</test_depend>
  <test_depend>launch_testing</test_depend>
  <test_depend>python3-psutil</test_depend>
  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-shapely</test_depend>
  <test_depend>rosgraph_msgs</test_depend>
  <test_depend>tf2_ros_py</test_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
