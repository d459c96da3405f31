cmake_minimum_required(VERSION 3.20)
project(quadrille_msgs)

find_package(ament_cmake REQUIRED)
find_package(diagnostic_msgs REQUIRED)
find_package(rosidl_default_generators REQUIRED)

file(GLOB interfaces RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
  msg/*.msg srv/*.srv action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES diagnostic_msgs)

# Most of the time goes on reading the same headers for each message, so compile many as one. The
# files of the C generator and of C++ introspection clash when they are joined.
get_directory_property(targets BUILDSYSTEM_TARGETS)
list(FILTER targets INCLUDE REGEX "__rosidl_(typesupport_|generator_py)")
list(FILTER targets EXCLUDE REGEX "introspection_cpp")
set_target_properties(${targets} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 64)
target_precompile_headers(${PROJECT_NAME}__rosidl_typesupport_introspection_cpp
  PRIVATE <algorithm> <array> <memory> <stdexcept> <string> <vector>)

ament_export_dependencies(rosidl_default_runtime)
ament_package()
