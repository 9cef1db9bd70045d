// What the loader and its hosts hand each other.
import type { Native } from "../native.js";

/** A worker of either host that runs thread.ts. */
export interface PoolWorker {
  postMessage(message: unknown): void;
  terminate(): unknown;
}

export interface NativeOptions {
  workers: PoolWorker[];
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ): void;
}

/** Emscripten's glue. */
export type CreateNative = (options: NativeOptions) => Promise<Native>;

export type BuildName = `${"simd" | "relaxed"}-${"single" | "threads"}`;

export interface Build {
  readonly createNative: CreateNative;
  readonly module: WebAssembly.Module;
}
