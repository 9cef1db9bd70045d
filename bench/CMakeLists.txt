# The benchmark's compiled parts. `npm run bench` builds them; the default target does not.
add_executable(bench_tile tile.cc)

if(EMSCRIPTEN)
  # Node 24 and later choose the relaxed-SIMD build.
  target_link_libraries(bench_tile PRIVATE laneops_kernels_relaxed laneops_planner laneops_pool_single)
  target_link_options(bench_tile PRIVATE -Wno-version-check)
  set_target_properties(bench_tile PROPERTIES SUFFIX .cjs)
  return()
endif()

target_link_libraries(bench_tile PRIVATE laneops_internal)

# The Python worker loads these two.
add_library(bench_calls MODULE native/calls.cc)
target_link_libraries(bench_calls PRIVATE laneops_internal $<TARGET_NAME_IF_EXISTS:laneops_json>)
target_link_options(bench_calls PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-Bsymbolic>)

# Eigen is a peer, which the library itself does without.
find_package(Eigen3 5 QUIET)
if(NOT Eigen3_FOUND)
  return()
endif()
add_library(bench_peers MODULE native/eigen.cc native/lapack.cc native/mkl_compact.cc)
target_link_libraries(bench_peers PRIVATE Eigen3::Eigen ${CMAKE_DL_LIBS})
target_compile_options(bench_peers PRIVATE -O3 -march=native -ffp-contract=fast)
