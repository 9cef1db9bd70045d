find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)

# Registers the GoogleTest program `target` once per SIMD target. LANEOPS_TARGET caps the library's choice.
function(laneops_test_each_simd_target target)
  foreach(simd IN LISTS LANEOPS_SIMD_TARGETS)
    add_test(NAME ${target}.${simd} COMMAND ${target})
    set_tests_properties(${target}.${simd} PROPERTIES ENVIRONMENT LANEOPS_TARGET=${simd})
  endforeach()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()
