// The module that src/bindings defines.

export type PlannerName =
  | "sqrt"
  | "cast"
  | "copy"
  | "expand"
  | "quantize"
  | "dequantize"
  | "calibrate"
  | "globalAveragePool"
  | "mean"
  | "qr"
  | "lstsq"
  | "layout";

/** Pointers are unsigned addresses. A function that returns a status leaves a refusal's message at `text`. */
export interface Native extends Readonly<Record<PlannerName, number>> {
  readonly wasmMemory: { readonly buffer: ArrayBufferLike };
  readonly mailbox: number;
  readonly text: number;
  readonly target: number;
  UTF8ToString(address: number): string;
  configure(socBytes: number, threads: number, log: boolean): number;
  plan(planner: number, internal: boolean): number;
  run(executor: number, a: number, b: number, c: number, d: number, workspace: number): number;
  destroy(executor: number): void;
  allocate(bytes: number): number;
  free(address: number): void;
  allocatedBytes(): number;
}
