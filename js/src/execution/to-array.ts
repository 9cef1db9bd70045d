import { BOOL, type Data, ENCODED, FLOAT32 } from "../tensors/dtypes.js";
import { OUT_OF_MEMORY, refuse } from "../tensors/errors.js";
import { countOf, type Operand } from "../tensors/operand.js";
import type { Instance } from "./instance.js";

/** Engines end the process, instead of throwing, when their heap is full or one array grows much past 2^26 items. */
const MAX_HEAP_BYTES = 2 ** 30;
const MAX_ITEMS = 2 ** 26;
/** What V8 spends on an array apart from its items, on an item, on a bigint and on a { re, im }. */
const [ARRAY_BYTES, ITEM_BYTES, BIGINT_BYTES, COMPLEX_BYTES] = [48, 8, 24, 72];
/** `new Array` makes a slow dictionary of a longer one. */
const MAX_PREALLOCATED = 2 ** 24;

type Row = (start: number, length: number) => unknown[];

export function toArray(instance: Instance, tensor: Operand): unknown {
  const { type, shape } = tensor;
  if (heapBytes(tensor) > MAX_HEAP_BYTES || shape.some((extent) => extent > MAX_ITEMS)) {
    const advice = "expected at most 2^26 elements, in arrays that take at most 1 GiB";
    refuse("toArray", `x has shape [${shape.join(", ")}]; ${advice}`, OUT_OF_MEMORY);
  }
  const isDecoded = ENCODED.includes(type) || type.bytes < 1;
  const data = (isDecoded ? instance.convert("toArray", tensor, FLOAT32) : elementsOf(instance, tensor)) as Data;
  const row: Row =
    type.parts === 2
      ? rowsOf((index) => ({ re: data[2 * index], im: data[2 * index + 1] }))
      : type === BOOL
        ? rowsOf((index) => data[index] !== 0)
        : (start, length) => numbers(data, start, length);
  if (shape.length === 0) return row(0, 1)[0];

  const last = shape.length - 1;
  const rowLength = shape[last] as number;
  let start = 0;
  const nest = (axis: number): unknown[] => {
    const length = shape[axis] as number;
    const items = emptyList(length);
    if (axis < last - 1) for (let i = 0; i < length; i++) items[i] = nest(axis + 1);
    else for (let i = 0; i < length; i++, start += rowLength) items[i] = row(start, rowLength);
    return items;
  };
  return last === 0 ? row(0, rowLength) : nest(0);
}

function heapBytes({ type, shape }: Operand): number {
  const arrays = shape.reduce((sum, _, axis) => sum + countOf(shape.slice(0, axis)), 0);
  const boxed = type.parts === 2 ? COMPLEX_BYTES : type.array.name.startsWith("Big") ? BIGINT_BYTES : 0;
  return arrays * (ARRAY_BYTES + ITEM_BYTES) + countOf(shape) * (ITEM_BYTES + boxed);
}

function elementsOf(instance: Instance, tensor: Operand): Data | undefined {
  const { data, strides, offset, capacity, shape } = tensor;
  if (!data || strides || offset !== 0 || capacity !== countOf(shape)) return instance.copy("toArray", tensor).data;
  instance.checkLayout("toArray", tensor);
  return data;
}

function emptyList(length: number): unknown[] {
  return length <= MAX_PREALLOCATED ? new Array(length) : [];
}

function rowsOf(element: (index: number) => unknown): Row {
  return (start, length) => Array.from({ length }, (_, i) => element(start + i));
}

/** Literals are quickest, and each learns for itself to hold unboxed numbers. */
function numbers(data: Data, start: number, length: number): unknown[] {
  if (length === 1) return [data[start]];
  if (length === 2) return [data[start], data[start + 1]];
  if (length === 3) return [data[start], data[start + 1], data[start + 2]];
  if (length === 4) return [data[start], data[start + 1], data[start + 2], data[start + 3]];
  const items = length <= MAX_PREALLOCATED ? new Array(length) : [];
  for (let i = 0; i < length; i++) items[i] = data[start + i];
  return items;
}
