set(skip_code 77)

# Registers the GoogleTest program `target` once per SIMD target. LANEOPS_TARGET caps the library's choice.
function(laneops_test_each_simd_target target)
  foreach(simd IN LISTS LANEOPS_SIMD_TARGETS)
    add_test(NAME ${target}.${simd} COMMAND ${target})
    set_tests_properties(${target}.${simd} PROPERTIES ENVIRONMENT LANEOPS_TARGET=${simd} SKIP_RETURN_CODE ${skip_code})
  endforeach()
  set_property(GLOBAL APPEND PROPERTY laneops_suites ${target})
endfunction()

# A GoogleTest program with the helpers and the main() of support/.
function(laneops_add_suite target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE laneops_test_support)
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM laneops_test_support)
  endif()
endfunction()

if(CMAKE_CXX_COMPILER_ID MATCHES Clang AND CMAKE_CXX_FLAGS MATCHES "-fsanitize=[a-z,]*undefined")
  target_compile_options(laneops_kernels PRIVATE -fsanitize-ignorelist=${CMAKE_CURRENT_SOURCE_DIR}/ubsan-ignorelist.txt)
endif()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()

if(LINUX AND NOT CMAKE_CROSSCOMPILING)
  get_property(programs GLOBAL PROPERTY laneops_suites)
  # These compare runs with each other, not with known values.
  list(REMOVE_ITEM programs table_test)
  list(TRANSFORM programs REPLACE "(.+)" "$<TARGET_FILE:\\1>")
  add_test(NAME api.EveryExportIsTested
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/api/exports_test.sh $<TARGET_FILE:laneops> $<TARGET_FILE:api_test> ${programs})
endif()
