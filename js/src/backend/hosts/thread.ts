// The whole script of a pool thread, which runs C++ until it is terminated.

/** What src/bindings/threads.js sends. */
interface Start {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  thread: number;
  stackTop: number;
  stackEnd: number;
  routine: number;
  argument: number;
}

type Exports = Record<
  "emscripten_stack_set_limits" | "_emscripten_stack_restore" | "_emscripten_thread_init" | "_emscripten_tls_init",
  (...words: number[]) => void
> & { __indirect_function_table: WebAssembly.Table };

globalThis.onmessage = ({ data }: MessageEvent<Start>) => {
  // A pool thread computes and sleeps, so of all the glue it needs only the clock.
  const needed: Record<string, unknown> = { memory: data.memory, emscripten_get_now: () => performance.now() };
  const env = new Proxy({}, { get: (_, name: string) => needed[name] ?? (() => 0) });
  const exports = new WebAssembly.Instance(data.module, { env, wasi_snapshot_preview1: env }).exports as Exports;

  const [isMain, isRuntime, canBlock] = [0, 0, 1];
  exports.emscripten_stack_set_limits(data.stackTop, data.stackEnd);
  exports._emscripten_stack_restore(data.stackTop);
  exports._emscripten_thread_init(data.thread, isMain, isRuntime, canBlock, 0, 0);
  exports._emscripten_tls_init();
  exports.__indirect_function_table.get(data.routine)(data.argument);
};
postMessage("started");

export {};
