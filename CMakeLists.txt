cmake_minimum_required(VERSION 3.24)
project(terrella VERSION 0.1.0 DESCRIPTION "Fully editable voxel planets" LANGUAGES CXX)

option(TERRELLA_GRAPHICS "Build the Vulkan renderer and the game client" ON)
option(TERRELLA_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TERRELLA_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TERRELLA_UNITY "Compile each module as one file: three times as quick from cold" ON)
option(TERRELLA_WERROR "Treat compiler warnings as errors" OFF)
set(TERRELLA_SANITIZE "" CACHE STRING "Sanitizers to build with, as given to -fsanitize")

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/targets.cmake)
include(cmake/dependencies.cmake)

add_subdirectory(src)
add_subdirectory(apps/terrella)
if(TERRELLA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TERRELLA_BENCHMARKS)
  add_subdirectory(bench)
endif()
