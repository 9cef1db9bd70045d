// What the JavaScript side times.
import type { Graph, Value } from "../graph/graph.ts";
import { type Data, STORAGE } from "../problems/dtypes.ts";
import type { Problem } from "../problems/problem.ts";

export type JsInterface = "plan" | "call";

export interface Contender {
  /** From resident inputs to a resident result. */
  plan(): unknown;
  /** From typed arrays to new typed arrays. */
  call(): unknown;
  /** Makes one such call and gives the checked result. */
  answer(face: JsInterface): Data | Promise<Data>;
  dispose(): unknown;
}

/** Gives nothing for a row that it cannot do, or would take too long over. `written` is the row as laneops runs it. */
export type Entrant = (problem: Problem, written: Graph) => Promise<Contender | undefined>;

export function once<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}

/** Libraries hold float16 as numbers; the benchmark holds it as bits. */
export function toLibrary({ data, dtype }: Value): Data | Float16Array<ArrayBuffer> {
  return dtype === "float16" ? new Float16Array(data.buffer as ArrayBuffer) : data;
}

/** Also narrows the int32 that stands in for smaller integers in some libraries. */
export function fromLibrary(data: ArrayLike<unknown>, { dtype }: Value): Data {
  if (data instanceof Float16Array) {
    return dtype === "float16"
      ? new Uint16Array(data.buffer as ArrayBuffer, data.byteOffset, data.length)
      : Float32Array.from(data);
  }
  const Storage = STORAGE[dtype] as new (data: ArrayLike<unknown>) => Data;
  if (data instanceof Storage) return data;
  const convert = dtype.endsWith("int64") ? BigInt : Number;
  return new Storage(
    typeof data[0] === typeof convert(0) ? data : Array.from(data as ArrayLike<number>, (entry) => convert(entry)),
  );
}
