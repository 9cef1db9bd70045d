laneops_add_suite(linalg_test judge.cc lstsq_test.cc matrix.cc qr_test.cc regression_test.cc solve_test.cc vectors_test.cc)
laneops_test_each_simd_target(linalg_test)
