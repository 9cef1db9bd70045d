# cmake -S examples/native -B build/examples -DCMAKE_PREFIX_PATH=$PWD/build/install
cmake_minimum_required(VERSION 3.16)
project(laneops_examples C CXX)

if(NOT TARGET laneops::laneops)
  find_package(laneops REQUIRED)
endif()

add_executable(fit_line fit_line.c)
target_link_libraries(fit_line PRIVATE laneops::laneops)

add_executable(transformer_block transformer_block.cc)
target_link_libraries(transformer_block PRIVATE laneops::laneops)

add_executable(pool_frames pool_frames.cc)
target_link_libraries(pool_frames PRIVATE laneops::laneops)
