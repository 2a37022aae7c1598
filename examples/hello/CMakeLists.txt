cmake_minimum_required(VERSION 3.24)
project(hello LANGUAGES CXX)

if(NOT TARGET terrella::client)
  find_package(terrella REQUIRED)
endif()

add_executable(hello main.cpp)
target_link_libraries(hello PRIVATE terrella::client)
