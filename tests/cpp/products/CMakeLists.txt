# Gemm has updates and conjugation that no one operator reaches in full, so it is also tested from the inside.
laneops_add_suite(gemm_test gemm_test.cc)
target_link_libraries(gemm_test PRIVATE laneops_internal)
# That brings the library's -march, which the shared precompiled header lacks.
set_target_properties(gemm_test PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
laneops_test_each_simd_target(gemm_test)

laneops_add_suite(matmul_test cann_test.cc factor.cc matmul_test.cc)
laneops_test_each_simd_target(matmul_test)
# Only without a cap do codes get the dot products of VNNI.
if(AVX3 IN_LIST LANEOPS_SIMD_TARGETS)
  add_test(NAME matmul_test.uncapped COMMAND matmul_test)
endif()
