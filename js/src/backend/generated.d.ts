// The modules that js/bundle.ts makes from Emscripten's output.

declare module "#glue/*" {
  export const createNative: import("./hosts/host.js").CreateNative;
}

declare module "#packed/*" {
  export const createNative: import("./hosts/host.js").CreateNative;
  export const binary: string;
}

declare module "#text/worker-source" {
  /** The script of a pool thread. */
  export const source: string;
}
