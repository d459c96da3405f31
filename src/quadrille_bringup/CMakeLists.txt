cmake_minimum_required(VERSION 3.20)
project(quadrille_bringup NONE)

find_package(ament_cmake REQUIRED)

get_filename_component(root ../.. ABSOLUTE)
install(
  DIRECTORY ${root}/config ${root}/launch ${root}/rules ${root}/urdf
  DESTINATION share/${PROJECT_NAME}
  PATTERN "*.pyc" EXCLUDE
)

ament_package()
