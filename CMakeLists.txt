cmake_minimum_required(VERSION 3.25)

file(READ package.json package_json)
string(JSON package_version GET "${package_json}" version)
project(laneops VERSION ${package_version} LANGUAGES C CXX)

option(LANEOPS_BUILD_TESTS "Build the native tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(LANEOPS_BUILD_FUZZER "Build the libFuzzer target" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_INSTALL_MESSAGE NEVER)
# Contraction into fused multiply-adds would make results depend on the SIMD target.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)
# A precompiled header records its build tree's path and file times. ccache must keep it to that tree, without the times.
string(MD5 build_tree ${PROJECT_BINARY_DIR})
set(LANEOPS_CACHEABLE_PCH -DLANEOPS_BUILD_TREE=${build_tree} "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

include(cmake/Dependencies.cmake)
add_subdirectory(src/cpp)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()

if(EMSCRIPTEN)
  add_subdirectory(src/bindings)
  return()
endif()

include(cmake/Install.cmake)
if(LANEOPS_BUILD_TESTS)
  enable_testing()
  add_compile_options(${LANEOPS_CACHEABLE_PCH})
  laneops_find_test_dependencies()
  add_subdirectory(tests/cpp)
endif()
