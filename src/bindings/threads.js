// Runs each thread in a worker that the package has started, on js/src/hosts/thread.ts. Emscripten's own workers would
// have a page download all of the glue a second time.
addToLibrary({
  __pthread_create_js__deps: ["emscripten_stack_set_limits", "_emscripten_stack_restore", "_emscripten_thread_init"],
  __pthread_create_js: (thread, _attributes, routine, argument) => {
    const field = (offset) => HEAPU32[(thread + Number(offset)) / 4];
    const stackTop = field("{{{ C_STRUCTS.pthread.stack }}}");
    const stackEnd = stackTop - field("{{{ C_STRUCTS.pthread.stack_size }}}");
    const start = { module: wasmModule, memory: wasmMemory, thread, stackTop, stackEnd, routine, argument };
    Module.workers.pop().postMessage(start);
    return 0;
  },
});
