file(GLOB sources CONFIGURE_DEPENDS *_test.cc)
add_executable(api_test ${sources})
target_link_libraries(api_test PRIVATE laneops GTest::gmock_main)
# GoogleTest's headers cost more than the tests, so they are compiled once, without optimisation.
set_target_properties(api_test PROPERTIES UNITY_BUILD ON)
target_compile_options(api_test PRIVATE -O0)

# A process for each test, because settings and the runtime's state are global.
include(GoogleTest)
gtest_discover_tests(api_test TEST_PREFIX api. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

add_subdirectory(${PROJECT_SOURCE_DIR}/examples/native examples)
if(LINUX AND NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_test(NAME api.InstallTree
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}
            ${CMAKE_INSTALL_LIBDIR})
endif()
