# Defines laneops_highway, and lists the native SIMD targets in LANEOPS_SIMD_TARGETS.

# Emscripten and cross compilers must not see the host's include directory, so `folder` alone is linked into the build
# tree. CMAKE_PREFIX_PATH, or `variable` itself, says where it is.
function(laneops_use_headers target variable folder header)
  find_path(${variable} ${folder}/${header} NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  set(headers ${PROJECT_BINARY_DIR}/dependencies)
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${${variable}}/${folder} ${headers}/${folder} SYMBOLIC)
  target_include_directories(${target} SYSTEM INTERFACE ${headers})
endfunction()

# Finds GoogleTest and nlohmann_json. A cross build compiles the one, and borrows the headers of the other.
macro(laneops_find_test_dependencies)
  if(LANEOPS_GOOGLETEST_SOURCE_DIR)
    set(INSTALL_GTEST OFF)
    add_subdirectory(${LANEOPS_GOOGLETEST_SOURCE_DIR} googletest EXCLUDE_FROM_ALL SYSTEM)
  else()
    find_package(GTest REQUIRED)
  endif()
  add_library(laneops_json INTERFACE)
  add_library(nlohmann_json::nlohmann_json ALIAS laneops_json)
  laneops_use_headers(laneops_json LANEOPS_JSON_INCLUDE_DIR nlohmann json.hpp)
endmacro()

add_library(laneops_highway INTERFACE)
if(NOT EMSCRIPTEN AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(LANEOPS_SIMD_TARGETS "SSE4;AVX2;AVX3" CACHE STRING "The x86 targets to compile, oldest first")
  find_package(hwy 1.4 REQUIRED)
  target_link_libraries(laneops_highway INTERFACE hwy::hwy)
  # With the oldest target as the baseline, Highway compiles no fallback below it.
  set(march_SSE4 x86-64-v2)
  set(march_AVX2 x86-64-v3)
  set(march_AVX3 x86-64-v4)
  list(GET LANEOPS_SIMD_TARGETS 0 baseline)
  list(JOIN LANEOPS_SIMD_TARGETS "|HWY_" enabled)
  target_compile_options(laneops_highway INTERFACE -march=${march_${baseline}})
  target_compile_definitions(laneops_highway INTERFACE HWY_DISABLE_PCLMUL_AES "HWY_DISABLED_TARGETS=(~(HWY_${enabled}))")
else()
  # One target needs no dispatch, and so none of Highway's library.
  laneops_use_headers(laneops_highway LANEOPS_HIGHWAY_INCLUDE_DIR hwy highway.h)
  target_compile_definitions(laneops_highway INTERFACE HWY_HEADER_ONLY HWY_COMPILE_ONLY_STATIC)
  if(EMSCRIPTEN)
    target_compile_options(laneops_highway INTERFACE -msimd128)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set(LANEOPS_SIMD_TARGETS NEON)
    # Highway's NEON target presumes AES. No kernel uses it, so CPUs without it work too.
    target_compile_options(laneops_highway INTERFACE -march=armv8-a+crypto)
  else()
    message(FATAL_ERROR "laneops builds for x86-64, AArch64 and WebAssembly, not for ${CMAKE_SYSTEM_PROCESSOR}")
  endif()
endif()
