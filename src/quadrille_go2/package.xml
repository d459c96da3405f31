<?xml version="1.0"?>
<package format="3">
  <name>quadrille_go2</name>
  <version>0.1.0</version>
  <description>Quadrille's adapter for the Unitree Go2, and a stand-in for that robot.</description>
  <maintainer email="maintainers@users.noreply.quadrille.example">Quadrille maintainers</maintainer>
  <license>Apache-2.0</license>

  <!-- It also needs Eclipse's Python binding of Cyclone DDS: pip install cyclonedds -->
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>quadrille_core</exec_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
