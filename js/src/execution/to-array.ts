import { BOOL, type Data, type ElementType, FLOAT64 } from "../tensors/dtypes.js";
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

/** Makes `count` rows of `length`, from element `start` on. */
type RowReader = (start: number, count: number, length: number) => unknown[][];

export function toArray(instance: Instance, tensor: Operand): unknown {
  const { shape } = tensor;
  if (heapBytes(tensor) > MAX_HEAP_BYTES || shape.some((extent) => extent > MAX_ITEMS)) {
    const advice = "expected at most 2^26 elements, in arrays that take at most 1 GiB";
    refuse("toArray", `x has shape [${shape.join(", ")}]; ${advice}`, OUT_OF_MEMORY);
  }
  const rowsOf = rowReader(instance, tensor);
  if (shape.length === 0) return rowsOf(0, 1, 1)[0]?.[0];
  if (shape.length === 1) return rowsOf(0, 1, shape[0] as number)[0];

  const [rows, columns] = shape.slice(-2) as [number, number];
  const nest = (axis: number, index: number): unknown[] => {
    if (axis === shape.length - 2) return rowsOf(index * rows * columns, rows, columns);
    const length = shape[axis] as number;
    return Array.from({ length }, (_, i) => nest(axis + 1, index * length + i));
  };
  return nest(0, 0);
}

function heapBytes({ type, shape }: Operand): number {
  const arrays = shape.reduce((sum, _, axis) => sum + countOf(shape.slice(0, axis)), 0);
  const boxed = type.parts === 2 ? COMPLEX_BYTES : isBigInt(type) ? BIGINT_BYTES : 0;
  return arrays * (ARRAY_BYTES + ITEM_BYTES) + countOf(shape) * (ITEM_BYTES + boxed);
}

function isBigInt({ array }: ElementType): boolean {
  return array.name.startsWith("Big");
}

function rowReader(instance: Instance, tensor: Operand): RowReader {
  const { type } = tensor;
  if (type.parts !== 2 && type !== BOOL && !isBigInt(type)) {
    const numbers = asFloat64(instance, tensor);
    return (start, count, length) => numberRows(numbers, start, count, length);
  }
  const data = instance.copy("toArray", tensor).data as Data;
  const item = (index: number) => {
    if (type.parts === 2) return { re: data[2 * index], im: data[2 * index + 1] };
    return type === BOOL ? data[index] !== 0 : data[index];
  };
  return (start, count, length) =>
    Array.from({ length: count }, (_, row) => Array.from({ length }, (_, i) => item(start + row * length + i)));
}

function asFloat64(instance: Instance, tensor: Operand): Float64Array {
  const { type, data, strides, offset } = tensor;
  if (type !== FLOAT64 || !data || strides || offset !== 0)
    return instance.convert("toArray", tensor, FLOAT64) as Float64Array;
  instance.checkLayout("toArray", tensor);
  return data as Float64Array;
}

/** It sees one kind of array, so that engines never box a number. Short rows are literals, made in one step. */
function numberRows(data: Float64Array, start: number, count: number, length: number): unknown[][] {
  const rows = count <= MAX_PREALLOCATED ? new Array(count) : [];
  for (let i = 0; i < count; i++) rows[i] = numberRow(data, start + i * length, length);
  return rows;
}

function numberRow(data: Float64Array, at: number, length: number): unknown[] {
  if (length === 1) return [data[at]];
  if (length === 2) return [data[at], data[at + 1]];
  if (length === 3) return [data[at], data[at + 1], data[at + 2]];
  if (length === 4) return [data[at], data[at + 1], data[at + 2], data[at + 3]];
  const row = length <= MAX_PREALLOCATED ? new Array(length) : [];
  for (let i = 0; i < length; i++) row[i] = data[at + i];
  return row;
}
