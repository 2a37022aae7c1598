cmake_minimum_required(VERSION 3.24)
project(moor LANGUAGES CXX)

if(NOT TARGET terrella::client)
  find_package(terrella REQUIRED)
endif()

add_executable(moor main.cpp)
target_link_libraries(moor PRIVATE terrella::client)
