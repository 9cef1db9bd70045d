if(LANEOPS_BUILD_FUZZER)
  laneops_add_suite(fuzzer fuzzer.cc arguments.cc)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
