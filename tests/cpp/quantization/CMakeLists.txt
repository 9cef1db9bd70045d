file(GLOB sources CONFIGURE_DEPENDS *.cc)
laneops_add_suite(quantization_test ${sources})
laneops_test_each_simd_target(quantization_test)
