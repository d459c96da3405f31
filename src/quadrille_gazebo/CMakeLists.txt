cmake_minimum_required(VERSION 3.16)
project(quadrille_gazebo)

find_package(ament_cmake REQUIRED)
# ROS 2 Jazzy keeps Gazebo inside vendor packages, which add it to the search path.
find_package(gz_sim_vendor QUIET)
find_package(gz-sim8 REQUIRED)

add_library(quadrille_lockstep SHARED src/lockstep.cpp)
target_compile_features(quadrille_lockstep PRIVATE cxx_std_17)
target_compile_options(quadrille_lockstep PRIVATE -Wall -Wextra)
target_link_libraries(quadrille_lockstep PRIVATE gz-sim8::core gz-plugin2::register)
# Gazebo's CMake target names its window, audio and video libraries too, which a server need not load.
target_link_options(quadrille_lockstep PRIVATE LINKER:--as-needed)
set_target_properties(quadrille_lockstep PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS quadrille_lockstep LIBRARY DESTINATION lib/${PROJECT_NAME})
ament_environment_hooks(hooks/plugin_path.dsv.in)
ament_package()
