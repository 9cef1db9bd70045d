# Links the four modules, {simd, relaxed} x {single, threads}, each into its folder of build/wasm/modules.
file(GLOB binding_sources CONFIGURE_DEPENDS *.cc)
laneops_add_objects(laneops_bindings SOURCES ${binding_sources} OPTIONS -Oz -flto -DEMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)

# The package hands the glue a compiled module, so the glue finds no file and names no Node built-in, and one script
# serves every host.
set(common_options
  -O2 -fno-rtti --no-entry --emit-symbol-map -Wno-version-check
  -sMODULARIZE -sEXPORT_NAME=createNative -sFILESYSTEM=0 -sINCOMING_MODULE_JS_API=instantiateWasm
  -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT -lembind
  # This pass can move vector constants back inside the kernels' loops, where V8 builds them anew at each turn.
  -sBINARYEN_EXTRA_PASSES=--skip-pass=dae-optimizing
  -sSTACK_SIZE=256KB -sINITIAL_MEMORY=1MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB)
# With `worker` the glue would read `location`, which Cloudflare's workers lack.
set(single_options -sENVIRONMENT=web)
set(host_script ${CMAKE_CURRENT_SOURCE_DIR}/host.js)
set(threads_options
  -sENVIRONMENT=web,worker -pthread -Wno-pthreads-mem-growth -sDEFAULT_PTHREAD_STACK_SIZE=256KB
  -sPTHREAD_POOL_SIZE=Module.workerCount -sPTHREAD_POOL_SIZE_STRICT=2 --pre-js=${host_script})

foreach(simd simd relaxed)
  foreach(pool single threads)
    set(module ${simd}-${pool})
    add_executable(${module} label.c)
    target_compile_definitions(${module} PRIVATE LANEOPS_LABEL="${PROJECT_VERSION} ${module}")
    target_link_libraries(${module} PRIVATE
      laneops_bindings laneops_planner laneops_kernels_${simd} laneops_pool_${pool})
    target_link_options(${module} PRIVATE ${common_options} ${${pool}_options})
    set_target_properties(${module} PROPERTIES
      OUTPUT_NAME laneops RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/modules/${module}
      LINKER_LANGUAGE CXX LINK_DEPENDS ${host_script})
  endforeach()
endforeach()
