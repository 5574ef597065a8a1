cmake_minimum_required(VERSION 3.16)
project(shapes C CXX)

add_library(area STATIC area.c unused.c)
target_link_libraries(area PUBLIC m)

add_executable(shapes.wasm main.cpp)
target_compile_options(shapes.wasm PRIVATE -fno-exceptions -Wall -Werror)
target_link_libraries(shapes.wasm PRIVATE area)
