# Links the four modules, {simd, relaxed} x {single, threads}, into build/wasm/modules.
file(GLOB binding_sources CONFIGURE_DEPENDS *.cc)
laneops_add_objects(laneops_bindings SOURCES ${binding_sources} OPTIONS -Os -DEMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)

foreach(simd simd relaxed)
  foreach(pool single threads)
    set(module laneops-${simd}-${pool})
    add_executable(${module})
    target_link_libraries(${module} PRIVATE
      laneops_bindings laneops_planner laneops_kernels laneops_linalg_${simd} laneops_pool_${pool} embind)
    set_target_properties(${module} PROPERTIES SUFFIX .mjs RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/modules)
    target_link_options(${module} PRIVATE
      -O2 --no-entry -Wno-version-check -sMODULARIZE -sEXPORT_ES6 -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
      -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB)
    if(pool STREQUAL "threads")
      target_link_options(${module} PRIVATE -pthread -Wno-pthreads-mem-growth)
    endif()
  endforeach()
endforeach()
