# Gemm has updates and conjugation that no one operator reaches in full, so it is also tested from the inside.
laneops_add_suite(gemm_test gemm_test.cc)
target_link_libraries(gemm_test PRIVATE laneops_internal)
laneops_test_each_simd_target(gemm_test)
