// What the JavaScript side times, and how a library's own steps become that.
import { type Data, type DType, type NumberData, STORAGE } from "../problems/dtypes.ts";
import type { Problem } from "../problems/problem.ts";
import { flopsOf, nameOf, type Row } from "../problems/row.ts";

export type JsInterface = "plan" | "call";

export interface Contender {
  /** From resident inputs to a resident result. */
  plan(): unknown;
  /** From typed arrays to new typed arrays. */
  call(): unknown;
  /** Each makes a call and gives its outputs. Without them, `call` gives those, and stands for `plan` too. */
  answers?: Record<JsInterface, () => Data[]>;
  dispose(): unknown;
}

export type PeerProblem = Problem<NumberData>;
/** Gives nothing for a row that the peer cannot do, or would take too long over. */
export type Peer = (problem: PeerProblem) => Promise<Contender | undefined>;

export interface Steps<Input, Output> {
  load(): Input;
  run(input: Input): Output;
  /** Waits for a lazy result. */
  force?(output: Output): Promise<unknown>;
  read(output: Output): Data[];
  free(value: Input | Output): void;
  close?(): void;
}

export function fromSteps<Input, Output>({ load, run, force, read, free, close }: Steps<Input, Output>): Contender {
  const resident = load();
  const forced = async (output: Output) => {
    await force?.(output);
    free(output);
  };
  return {
    plan: force ? () => forced(run(resident)) : () => free(run(resident)),
    call() {
      const input = load();
      const output = run(input);
      const answer = read(output);
      free(output);
      free(input);
      return answer;
    },
    dispose() {
      free(resident);
      close?.();
    },
  };
}

/** The best peers take seconds over 512 x 512. One larger row, where they take tens of seconds, stands for the rest. */
export function isAffordable(row: Row): boolean {
  return flopsOf(row) <= 4e8 || nameOf(row) === "qr float64 1000x1000";
}

export function once<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}

/** Libraries hold float16 as numbers; the benchmark holds it as bits. */
export function toLibrary(data: NumberData, dtype: DType): NumberData | Float16Array<ArrayBuffer> {
  return dtype === "float16" ? new Float16Array(data.buffer) : data;
}

/** Also narrows the int32 that stands in for 8-bit integers in some libraries. */
export function fromLibrary(data: ArrayLike<unknown>, dtype: DType): Data {
  if (data instanceof Float16Array) return new Uint16Array(data.buffer as ArrayBuffer, data.byteOffset, data.length);
  const Storage = STORAGE[dtype] as new (data: ArrayLike<unknown>) => Data;
  return data instanceof Storage ? data : new Storage(data);
}

/** Zero points as peers add them. */
export function floatZeroPoints({ scales, zeroPoints }: PeerProblem): Float32Array<ArrayBuffer> {
  return zeroPoints ? Float32Array.from(zeroPoints) : new Float32Array(scales?.length ?? 0);
}
