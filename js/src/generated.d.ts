// The modules that js/bundle.ts makes from Emscripten's output.

declare module "#build/worker-source" {
  /** The script of a pool thread. */
  export const source: string;
}

declare module "#build/*" {
  export const createNative: import("./native.js").Build["createNative"];
  export const packedBinary: string;
}
