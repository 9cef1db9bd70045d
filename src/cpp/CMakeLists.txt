file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS *_kernels.cc)
file(GLOB_RECURSE planner_sources CONFIGURE_DEPENDS core/*.cc runtime/*.cc simd/*.cc loops/*.cc ops/*.cc graph/*.cc)
set(thread_sources ${CMAKE_CURRENT_SOURCE_DIR}/runtime/threads.cc)
list(REMOVE_ITEM planner_sources ${thread_sources} ${kernel_sources})

# What every file that includes an internal header is compiled with.
add_library(laneops_options INTERFACE)
target_include_directories(laneops_options INTERFACE . include)
target_link_libraries(laneops_options INTERFACE laneops_highway)

function(laneops_add_objects target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OPTIONS")
  add_library(${target} OBJECT ${arg_SOURCES})
  target_link_libraries(${target} PUBLIC laneops_options)
  target_compile_options(${target} PRIVATE
    -fno-exceptions -fno-rtti -fno-math-errno -fvisibility=hidden -ffunction-sections -fdata-sections ${arg_OPTIONS})
endfunction()

# The planner's files are short: parsing the standard library would take most of their time.
function(laneops_precompile_standard_headers target)
  target_precompile_headers(${target} PRIVATE <algorithm> <array> <cmath> <memory> <optional> <span> <string_view>)
  target_compile_options(${target} PRIVATE ${LANEOPS_CACHEABLE_PCH})
endfunction()

if(EMSCRIPTEN)
  # Only the C API reaches these.
  list(FILTER kernel_sources EXCLUDE REGEX "/ops/[a-z]+/cann/")
  list(FILTER planner_sources EXCLUDE REGEX "/ops/[a-z]+/cann/")
  # Objects built with atomics link into both the single-threaded and the threaded module.
  target_compile_options(laneops_options INTERFACE -matomics -mbulk-memory)
  # The planner gives up a tenth of its speed, which only the smallest calls notice, for 3 kB of every download.
  laneops_add_objects(laneops_planner SOURCES ${planner_sources} OPTIONS -Oz -flto)
  laneops_precompile_standard_headers(laneops_planner)
  laneops_add_objects(laneops_kernels_simd SOURCES ${kernel_sources} OPTIONS -O2)
  laneops_add_objects(laneops_kernels_relaxed SOURCES ${kernel_sources} OPTIONS -O2 -mrelaxed-simd)
  laneops_add_objects(laneops_pool_single SOURCES ${thread_sources} OPTIONS -Oz -flto)
  laneops_add_objects(laneops_pool_threads SOURCES ${thread_sources} OPTIONS -Oz -flto -pthread -DLANEOPS_THREADS)
  return()
endif()

find_package(Threads REQUIRED)
target_link_libraries(laneops_options INTERFACE Threads::Threads)
target_compile_definitions(laneops_options INTERFACE LANEOPS_THREADS)

file(GLOB_RECURSE api_sources CONFIGURE_DEPENDS aclnn/*.cc)
laneops_add_objects(laneops_kernels SOURCES ${kernel_sources})
set_source_files_properties(ops/products/code_kernels.cc PROPERTIES COMPILE_OPTIONS "${LANEOPS_WITH_VNNI}")
laneops_add_objects(laneops_planner SOURCES ${thread_sources} ${planner_sources} ${api_sources})
laneops_precompile_standard_headers(laneops_planner)
set_target_properties(laneops_kernels laneops_planner PROPERTIES POSITION_INDEPENDENT_CODE ON)

# The same code with its internals visible, for tests.
add_library(laneops_internal STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:laneops_kernels> $<TARGET_OBJECTS:laneops_planner>)
target_link_libraries(laneops_internal PUBLIC laneops_options)

add_library(laneops SHARED)
add_library(laneops::laneops ALIAS laneops)
target_link_libraries(laneops PRIVATE laneops_kernels laneops_planner)
target_include_directories(laneops PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_target_properties(laneops PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/aclnn/exports.map)
if(NOT APPLE)
  target_link_options(laneops PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/aclnn/exports.map,--gc-sections,-Bsymbolic-functions)
endif()
