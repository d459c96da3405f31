cmake_minimum_required(VERSION 3.20)
project(quadrille_bringup NONE)

find_package(ament_cmake REQUIRED)

get_filename_component(root ../.. ABSOLUTE)
install(
  DIRECTORY ${root}/config ${root}/launch ${root}/rules ${root}/urdf
  DESTINATION share/${PROJECT_NAME}
  PATTERN "*.pyc" EXCLUDE
)

if(BUILD_TESTING)
  find_package(ament_cmake_pytest REQUIRED)
  ament_add_pytest_test(launch_files ${root}/test/bringup WORKING_DIRECTORY ${root} TIMEOUT 900)
endif()

ament_package()
