laneops_add_suite(unary_test unary_test.cc functions.cc ../operators/samples.cc)
laneops_test_each_simd_target(unary_test)

# Prints the worst errors that docs/elementwise.md states. It takes a minute, so ctest does not run it.
laneops_add_suite(unary_sweep_test sweep_test.cc functions.cc)
set_target_properties(unary_sweep_test PROPERTIES EXCLUDE_FROM_ALL ON)
