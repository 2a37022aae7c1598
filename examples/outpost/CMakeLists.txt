cmake_minimum_required(VERSION 3.24)
project(outpost LANGUAGES CXX)

if(NOT TARGET terrella::engine)
  find_package(terrella REQUIRED)
endif()

# The rules need no graphics.
add_library(outpost-rules STATIC
  rules/creatures.cpp rules/devices.cpp rules/goals.cpp rules/hazards.cpp rules/items.cpp rules/land.cpp rules/mining.cpp
  rules/models.cpp rules/rover.cpp rules/rules.cpp)
target_include_directories(outpost-rules PUBLIC .)
target_link_libraries(outpost-rules PUBLIC terrella::engine)
# Every machine must make the same terrain.
target_compile_options(outpost-rules PRIVATE -ffp-contract=off)

if(TARGET terrella::client)
  add_executable(terrella-outpost window/hud.cpp window/main.cpp window/pictures.cpp window/screens.cpp window/sounds.cpp)
  target_link_libraries(terrella-outpost PRIVATE outpost-rules terrella::client)
endif()
