// What loading needs from a host. js/bundle.ts makes one entry point for each host, as `#host`.
import type { Native } from "../native.js";

export type BuildName = `${"simd" | "relaxed"}-${"single" | "threads"}`;

/** An address, bytes or a compiled module. */
export type WasmSource = string | URL | object;

export interface Host {
  /** The named build or, where the host has only one, that one. */
  compile(name: BuildName): Promise<WebAssembly.Module>;
  /** Reads a file from disk. Other addresses are fetched. */
  readFile?(path: string | URL): Promise<BufferSource>;
  /** Absent where no memory can be shared with a worker. */
  readonly threads?: Threads | undefined;
}

export interface Threads {
  glue(): Promise<{ default: Glue }>;
  /** The ways to start a worker on the glue, best first. */
  readonly starters: readonly (() => Promise<Starter>)[];
}

export type Starter = (options: WorkerOptions, onError: (error: unknown) => void) => PoolWorker;

/** A Web Worker, or what stands in for one. */
export interface PoolWorker {
  terminate(): unknown;
  /** Lets the process end while the worker runs. */
  unref?(): void;
}

/** Emscripten's script. */
export type Glue = (options: GlueOptions) => Promise<Native>;

export interface GlueOptions {
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ): void;
  workerCount: number;
  /** Called with `new`; see src/bindings/host.js. */
  Worker(script: unknown, options: WorkerOptions): PoolWorker | undefined;
}
