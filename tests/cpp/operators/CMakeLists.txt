file(GLOB sources CONFIGURE_DEPENDS *.cc)
laneops_add_suite(operators_test ${sources})
laneops_test_each_simd_target(operators_test)
