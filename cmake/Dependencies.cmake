# Defines laneops_highway and laneops_eigen, and lists the native SIMD targets in LANEOPS_SIMD_TARGETS.

# Emscripten and cross compilers must not see the host's include directory, so `folder` alone is linked into the build
# tree. CMAKE_PREFIX_PATH, or `variable` itself, says where it is.
function(laneops_use_headers target variable folder header)
  find_path(${variable} ${folder}/${header} PATH_SUFFIXES eigen3 NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  set(headers ${PROJECT_BINARY_DIR}/dependencies)
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${${variable}}/${folder} ${headers}/${folder} SYMBOLIC)
  target_include_directories(${target} SYSTEM INTERFACE ${headers})
endfunction()

add_library(laneops_eigen INTERFACE)
laneops_use_headers(laneops_eigen LANEOPS_EIGEN_INCLUDE_DIR Eigen ThreadPool)

add_library(laneops_highway INTERFACE)
if(NOT EMSCRIPTEN AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(LANEOPS_SIMD_TARGETS SSE4 AVX2 AVX3)
  find_package(hwy 1.4 REQUIRED)
  target_link_libraries(laneops_highway INTERFACE hwy::hwy)
  # With SSE4 as the baseline, Highway compiles no older fallback.
  target_compile_options(laneops_highway INTERFACE -march=x86-64-v2)
  target_compile_definitions(laneops_highway INTERFACE
    HWY_DISABLE_PCLMUL_AES "HWY_DISABLED_TARGETS=(~(HWY_SSE4|HWY_AVX2|HWY_AVX3))")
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
