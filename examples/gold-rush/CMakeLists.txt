cmake_minimum_required(VERSION 3.24)
project(gold-rush LANGUAGES CXX)

if(NOT TARGET terrella::client)
  find_package(terrella REQUIRED)
endif()

add_executable(gold-rush main.cpp)
target_link_libraries(gold-rush PRIVATE terrella::client)
