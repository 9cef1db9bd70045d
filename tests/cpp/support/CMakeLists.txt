file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(laneops_test_support STATIC EXCLUDE_FROM_ALL ${sources})
target_include_directories(laneops_test_support PUBLIC ..)
target_link_libraries(laneops_test_support PUBLIC laneops GTest::gmock nlohmann_json::nlohmann_json)
target_compile_definitions(laneops_test_support PUBLIC
  LANEOPS_SKIP_CODE=${skip_code} LANEOPS_VECTOR_DIRECTORY="${PROJECT_SOURCE_DIR}/tests/vectors")
target_precompile_headers(laneops_test_support PRIVATE <gtest/gtest.h> <complex> <functional> <random>)
