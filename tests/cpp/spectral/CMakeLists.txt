laneops_add_suite(spectral_test ../linalg/matrix.cc judge.cc kinds.cc spectral_test.cc)
laneops_test_each_simd_target(spectral_test)
