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

export function toArray(instance: Instance, tensor: Operand): unknown {
  const { type, shape } = tensor;
  if (heapBytes(tensor) > MAX_HEAP_BYTES || shape.some((extent) => extent > MAX_ITEMS)) {
    const advice = "expected at most 2^26 elements, in arrays that take at most 1 GiB";
    refuse("toArray", `x has shape [${shape.join(", ")}]; ${advice}`, OUT_OF_MEMORY);
  }
  const isDecoded = ENCODED.includes(type) || type.bytes < 1;
  const data = (isDecoded ? instance.convert("toArray", tensor, FLOAT32) : elementsOf(instance, tensor)) as Data;
  const items = type.parts === 2 ? complexesOf(data) : type === BOOL ? Array.from(data, Boolean) : data;
  if (shape.length === 0) return items[0];
  if (shape.length === 1) return rowsOf(items, 0, 1, shape[0] as number)[0];

  const [rows, columns] = shape.slice(-2) as [number, number];
  const nest = (axis: number, index: number): unknown[] => {
    if (axis === shape.length - 2) return rowsOf(items, index * rows * columns, rows, columns);
    const length = shape[axis] as number;
    return Array.from({ length }, (_, i) => nest(axis + 1, index * length + i));
  };
  return nest(0, 0);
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

function complexesOf(data: Data): unknown[] {
  return Array.from({ length: data.length / 2 }, (_, i) => ({ re: data[2 * i], im: data[2 * i + 1] }));
}

/** Short rows are literals, which engines make in one step. */
function rowsOf(items: ArrayLike<unknown>, start: number, count: number, length: number): unknown[] {
  const rows = count <= MAX_PREALLOCATED ? new Array(count) : [];
  for (let i = 0, at = start; i < count; i++, at += length) {
    if (length === 1) rows[i] = [items[at]];
    else if (length === 2) rows[i] = [items[at], items[at + 1]];
    else if (length === 3) rows[i] = [items[at], items[at + 1], items[at + 2]];
    else if (length === 4) rows[i] = [items[at], items[at + 1], items[at + 2], items[at + 3]];
    else {
      const row = length <= MAX_PREALLOCATED ? new Array(length) : [];
      for (let j = 0; j < length; j++) row[j] = items[at + j];
      rows[i] = row;
    }
  }
  return rows;
}
