import type { Description } from "./table.js";

/**
 * The module that src/bindings defines. Pointers are unsigned addresses. Views last until the memory grows. A function
 * that returns a status leaves a refusal's text for `message`.
 */
export interface Native {
  configure(soc: string, threads: number, log: boolean): number;
  target(): string;
  message(): string;
  operatorNames(): string;
  describe(operator: number): Description;

  heapBytes(): number;
  heap(): Uint32Array;
  allocate(bytes: number): number;
  free(address: number): void;
  allocatedBytes(): number;

  request(words: number): Float64Array;
  plan(operator: number, flags: number, whole: number): number;
  _PhaseTwo(executor: number, block: number): number;
  destroy(executor: number): void;
}
