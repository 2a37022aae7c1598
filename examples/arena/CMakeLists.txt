cmake_minimum_required(VERSION 3.24)
project(arena LANGUAGES CXX)

if(NOT TARGET terrella::client)
  find_package(terrella REQUIRED)
endif()

# The rules need no graphics.
add_library(arena-rules STATIC combat.cpp opponents.cpp rounds.cpp)
target_link_libraries(arena-rules PUBLIC terrella::engine)

add_executable(arena main.cpp)
target_link_libraries(arena PRIVATE arena-rules terrella::client)

add_executable(arena-match match.cpp)
target_link_libraries(arena-match PRIVATE arena-rules)
