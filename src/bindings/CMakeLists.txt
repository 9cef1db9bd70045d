# Links the four modules, {simd, relaxed} x {single, threads}, into build/wasm/modules.
file(GLOB binding_sources CONFIGURE_DEPENDS *.cc)
file(GLOB glue_sources CONFIGURE_DEPENDS *.js)
laneops_add_objects(laneops_bindings SOURCES ${binding_sources} OPTIONS -Oz -flto -DEMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)

# The package hands the glue a compiled module and running workers, so the glue finds no file and names no Node
# built-in, and one script serves every host.
set(common_options
  -O2 -fno-rtti --no-entry -Wno-version-check
  -sMODULARIZE -sEXPORT_NAME=createNative -sENVIRONMENT=web,worker -sFILESYSTEM=0 -sTEXTDECODER=2
  -sINCOMING_MODULE_JS_API=instantiateWasm -sEXPORTED_RUNTIME_METHODS=wasmMemory,UTF8ToString
  -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT -lembind
  -sSTACK_SIZE=256KB -sINITIAL_MEMORY=1MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB)
set(single_options "")
set(threads_options
  -pthread -Wno-pthreads-mem-growth -sDEFAULT_PTHREAD_STACK_SIZE=256KB
  --js-library=${CMAKE_CURRENT_SOURCE_DIR}/threads.js)

foreach(simd simd relaxed)
  foreach(pool single threads)
    set(module ${simd}-${pool})
    add_executable(${module})
    target_link_libraries(${module} PRIVATE
      laneops_bindings laneops_planner laneops_kernels_${simd} laneops_pool_${pool})
    target_link_options(${module} PRIVATE ${common_options} ${${pool}_options})
    set_target_properties(${module} PROPERTIES
      OUTPUT_NAME laneops-${module} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/modules LINK_DEPENDS "${glue_sources}")
  endforeach()
endforeach()
