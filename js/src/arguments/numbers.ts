// JavaScript's own values as tensors: numbers, bigints, booleans and { re, im }, alone or in nested lists.
import { MAX_LIST } from "../backend/request.js";
import {
  BOOL,
  COMPLEX128,
  type Data,
  type ElementType,
  ENCODED,
  FLOAT32,
  FLOAT64,
  INT64,
  naturalType,
  UINT64,
} from "../tensors/dtypes.js";
import { MAX_BYTES, OUT_OF_MEMORY, show } from "../tensors/errors.js";
import { countOf, type Dims, dense, type Operand } from "../tensors/operand.js";
import type { Values } from "./values.js";

type List = ArrayLike<unknown>;
/** Stores the items of one innermost list, the first of which is element `index`, or refuses them. */
type StoreRow = (row: List, index: number) => void;
/** Stores rows of `length` for as long as they are of the usual kind, and returns how many were. */
type StoreRows = (rows: List, length: number, data: Data, index: number) => number;

/** Below this many items, a loop copies a typed row sooner than `set` does. */
const SHORT_ROW = 16;

function isComplex(value: unknown): value is { re: number; im: number } {
  const { re, im } = Object(value) as Record<string, unknown>;
  return typeof re === "number" && typeof im === "number";
}

/** The dtype of a lone value, or undefined if it is none of the four kinds. */
export function typeOfScalar(value: unknown): ElementType | undefined {
  if (typeof value === "number") return FLOAT64;
  if (typeof value === "bigint") return value >= 2n ** 63n ? UINT64 : INT64;
  if (typeof value === "boolean") return BOOL;
  return isComplex(value) ? COMPLEX128 : undefined;
}

export function fromScalar(read: Values, value: unknown, type: ElementType, name: string): Operand {
  const data = new type.array(type.parts);
  if (type === FLOAT64) data[0] = value as number;
  else storeValues(read, data, type, name)([value], 0);
  return dense(type, [], data, "numbers");
}

export function fromNested(read: Values, nested: readonly unknown[], name: string): Operand {
  const shape: number[] = [];
  let row: List = nested;
  for (let list: unknown = nested; isList(list) && shape.length < MAX_LIST; list = list[0]) {
    shape.push(list.length);
    row = list;
  }
  if (countOf(shape) > MAX_BYTES / FLOAT64.bytes) read.refuse(`${name} has too many elements`, OUT_OF_MEMORY);

  const natural = naturalType(row);
  const first = typeOfScalar(row[0]);
  const isUnsigned = first === INT64 && nested.flat(shape.length).some((item) => typeOfScalar(item) === UINT64);
  const type = natural ?? (isUnsigned ? UINT64 : (first ?? FLOAT64));
  const data = new type.array(countOf(shape) * type.parts);
  const store = natural ? storeTyped(read, data, row as Data, name) : storeValues(read, data, type, name);
  const storeUsual =
    natural && !ENCODED.includes(natural) ? storeTypedRows : type === FLOAT64 ? storeNumberRows : undefined;
  forEachRow(read, nested, shape, name, store, (rows, length, index) => storeUsual?.(rows, length, data, index) ?? 0);
  return dense(type, shape, data, natural ? "copied" : "numbers");
}

/** The `data` of a tensor object. Numbers are values, never bits: floats are rounded, and integers must fit. */
export function fromList(read: Values, list: List, type: ElementType, name: string): Data {
  if (type.bytes < 1) read.expected(name, list, `a Uint8Array, which holds ${type.name}`);
  const isEncoded = ENCODED.includes(type);
  const parts = type.parts === 2 && !isComplex(list[0]) ? (type === COMPLEX128 ? FLOAT64 : FLOAT32) : type;
  const stored = isEncoded ? FLOAT64 : parts;
  const data = new stored.array(list.length * stored.parts);
  storeValues(read, data, stored, name)(list, 0);
  if (!isEncoded) return data;
  if (!read.owner) read.expected(name, list, `a ${type.array.name}, which holds ${type.name}`);
  return read.owner.convert(read.name, dense(FLOAT64, [list.length], data), type);
}

function isList(value: unknown): value is List {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

function forEachRow(
  read: Values,
  nested: List,
  shape: Dims,
  name: string,
  store: StoreRow,
  storeUsual: (rows: List, length: number, index: number) => number,
): void {
  const path: number[] = [];
  let index = 0;
  const visit = (list: List, depth: number): void => {
    const extent = shape[depth + 1] as number;
    const hasRows = depth + 2 === shape.length;
    const stored = hasRows ? storeUsual(list, extent, index) : 0;
    index += stored * extent;
    for (let i = stored; i < list.length; i++) {
      const item = list[i];
      if (!isList(item) || item.length !== extent) {
        const found = isList(item) ? `has length ${item.length}` : `is ${show(item)}`;
        const place = `${name}[${[...path.slice(0, depth), i].join("][")}]`;
        read.refuse(`${name} is ragged: ${place} ${found}; expected a list of ${extent}`);
      }
      if (hasRows) {
        store(item, index);
        index += extent;
      } else {
        path[depth] = i;
        visit(item, depth + 1);
      }
    }
  };
  if (shape.length === 1) store(nested, 0);
  else visit(nested, 0);
}

const storeNumberRows: StoreRows = (rows, length, data, start) => {
  for (let i = 0, index = start; i < rows.length; i++) {
    const row = rows[i];
    if (!Array.isArray(row) || row.length !== length) return i;
    for (let j = 0; j < length; j++) {
      const item = row[j];
      if (typeof item !== "number") return i;
      data[index++] = item;
    }
  }
  return rows.length;
};

const storeTypedRows: StoreRows = (rows, length, data, start) => {
  if (length >= SHORT_ROW) return 0;
  for (let i = 0, index = start; i < rows.length; i++) {
    const row = rows[i] as Data | undefined;
    if (row?.constructor !== data.constructor || row.length !== length) return i;
    for (let j = 0; j < length; j++) data[index++] = row[j] as number;
  }
  return rows.length;
};

function storeTyped(read: Values, data: Data, first: Data, name: string): StoreRow {
  const natural = naturalType(first);
  // A Float16Array's items are numbers, and its storage here is bits.
  const isBits = natural && ENCODED.includes(natural);
  const target = isBits ? (Reflect.construct(first.constructor, [data.buffer]) as Data) : data;
  return (row, index) => {
    if (naturalType(row) !== natural) read.refuse(`${name} has a row ${show(row)} after one ${show(first)}`);
    target.set(row as Data, index);
  };
}

function storeValues(read: Values, data: Data, type: ElementType, name: string): StoreRow {
  const refuse = (item: unknown, index: number) =>
    read.refuse(`element ${index} of ${name} is ${show(item)}; expected a number that ${type.name} holds`);
  const checkRow = (row: List) =>
    Array.isArray(row) || read.refuse(`${name} has a row ${show(row)} after one of type Array`);
  if (type === FLOAT64 || type === FLOAT32) {
    return (row, index) => {
      checkRow(row);
      for (let i = 0; i < row.length; i++) {
        const item = row[i];
        data[index + i] = typeof item === "number" ? item : refuse(item, index + i);
      }
    };
  }
  return (row, index) => {
    checkRow(row);
    for (let i = 0; i < row.length; i++) if (!storeExactly(data, index + i, row[i], type)) refuse(row[i], index + i);
  };
}

function storeExactly(data: Data, index: number, item: unknown, type: ElementType): boolean {
  if (type.parts === 2) {
    const value = typeof item === "number" ? { re: item, im: 0 } : item;
    if (isComplex(value)) data.set([value.re, value.im], 2 * index);
    return isComplex(value);
  }
  const isFlag = type === BOOL && (typeof item === "boolean" || typeof item === "number");
  const value = isFlag ? Number(Number(item) !== 0) : item;
  if (typeof value !== "bigint" && !Number.isInteger(value)) return false;
  const exact = type.bytes === 8 ? BigInt(value as number) : Number(value);
  data[index] = exact;
  return data[index] === exact;
}
