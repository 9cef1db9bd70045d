file(GLOB sources CONFIGURE_DEPENDS *.cc)
laneops_add_suite(reduction_test ${sources})
laneops_test_each_simd_target(reduction_test)
