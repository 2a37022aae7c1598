cmake_minimum_required(VERSION 3.24)
project(headless LANGUAGES CXX)

if(NOT TARGET terrella::engine)
  find_package(terrella REQUIRED)
endif()

add_executable(headless main.cpp)
target_link_libraries(headless PRIVATE terrella::engine)
# A landscape must give the same bits on every machine, so the compiler may not fuse a multiply with an add.
target_compile_options(headless PRIVATE -ffp-contract=off)
