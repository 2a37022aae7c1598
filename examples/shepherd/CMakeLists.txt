cmake_minimum_required(VERSION 3.24)
project(shepherd LANGUAGES CXX)

if(NOT TARGET terrella::client)
  find_package(terrella REQUIRED)
endif()

# The rules need no graphics.
add_library(shepherd-rules STATIC levels.cpp rules.cpp)
target_link_libraries(shepherd-rules PUBLIC terrella::engine)

add_executable(shepherd main.cpp)
target_link_libraries(shepherd PRIVATE shepherd-rules terrella::client)

add_executable(shepherd-solution solution.cpp)
target_link_libraries(shepherd-solution PRIVATE shepherd-rules)
