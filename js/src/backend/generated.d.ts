// The modules that js/bundle.ts supplies.

declare module "#version" {
  const version: string;
  export default version;
}

/** Emscripten's script for the two builds without threads. */
declare module "#glue" {
  const createNative: import("./hosts/host.js").Glue;
  export default createNative;
}

/** Emscripten's script for the two builds with threads, in a file of its own: their workers run it too. */
declare module "#file/threads" {
  const createNative: import("./hosts/host.js").Glue;
  export default createNative;
}

/** A file of its own that holds a string: a packed build, or the text of the threads' script. */
declare module "#file/*" {
  const text: string;
  export default text;
}

/** A packed build, inside the file that imports it. */
declare module "#inline/*" {
  const packed: string;
  export default packed;
}

/** A build's .wasm file, which the host compiles. */
declare module "#wasm/*" {
  const module: WebAssembly.Module;
  export default module;
}
