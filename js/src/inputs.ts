// Tensors as users hold them.

import { MAX_BYTES, MAX_LIST } from "./backend/runtime.js";
import { Handle } from "./handle.js";
import type { Reader } from "./reader.js";
import { BOOL, type Data, type ElementType, ENCODED, FLOAT16, FLOAT64, holds, naturalType } from "./tensors/dtypes.js";
import { OUT_OF_MEMORY, show } from "./tensors/errors.js";
import { countOf, type Dims, dense, type Form, type Operand, operand } from "./tensors/operand.js";

/** Chooses the dtype of plain numbers that have none. Under a rule, a lone number is a list of one. */
export type NumbersRule = (numbers: readonly unknown[]) => ElementType;

/** The fields of our own tensors, and of those of ONNX Runtime, Transformers.js, ndarray and ImageData. */
type Described = Partial<
  Record<"data" | "shape" | "dims" | "dtype" | "type" | "strides" | "stride" | "offset" | "width" | "height", unknown>
>;

/** The dtypes of ndarray that only say what `data` is. */
const CONTAINER_NAMES: readonly unknown[] = ["array", "buffer", "uint8_clamped", "bigint64", "biguint64"];

export function readTensor(read: Reader, value: unknown, name: string, rule?: NumbersRule): Operand {
  if (typeof value === "number") return fromNumber(value, rule);
  if (typeof value !== "object") return read.expected(name, value, "a tensor");
  if (Array.isArray(value)) return fromNested(read, value, name, rule);
  const type = naturalType(value);
  if (type) return dense(type, [(value as Data).length], storageOf(read, value as Data, type, name), "flat");
  if (value instanceof Handle) return Handle.operandOf(value, read.instance.runtime, read.name, name);
  return fromDescribed(read, value as Described, name, rule);
}

function fromNumber(value: number, rule: NumbersRule | undefined): Operand {
  const type = rule?.([value]) ?? FLOAT64;
  const data = new type.array(1);
  data[0] = value;
  return dense(type, rule ? [1] : [], data, "numbers");
}

function fromDescribed(read: Reader, given: Described, name: string, rule: NumbersRule | undefined): Operand {
  const { data } = given;
  const dims = given.shape ?? given.dims ?? (given.width === undefined ? undefined : [given.height, given.width, 4]);
  if (data === undefined || dims === undefined) read.expected(name, given, "a tensor, such as { data, shape }");
  const shape = read.integers(dims, `${name}.shape`);
  const dtype = given.dtype ?? given.type;
  const natural = naturalType(data);
  const isNatural = dtype == null || dtype === natural?.name || CONTAINER_NAMES.includes(dtype);
  let type = isNatural ? natural : read.requiredDType(dtype, `${name}.dtype`);

  let storage: Data;
  let form: Form = "described";
  if (natural) {
    type ??= natural;
    if (!holds(natural, type)) read.expected(`${name}.data`, data, `a ${type.array.name}, which holds ${type.name}`);
    storage = storageOf(read, data as Data, natural, name);
  } else if (Array.isArray(data)) {
    type ??= rule?.(data) ?? FLOAT64;
    storage = fromNumbers(read, [data], data.length, type, `${name}.data`);
    form = "numbers";
  } else {
    return read.expected(`${name}.data`, data, "a typed array or an array of numbers");
  }

  // Transformers.js has a method of this name.
  const givenStrides = given.strides ?? (typeof given.stride === "function" ? undefined : given.stride);
  const strides = readStrides(read, givenStrides, shape, name);
  const offset = given.offset == null ? undefined : read.integer(given.offset, `${name}.offset`);
  const needed = countOf(shape) * type.parts;
  if (!strides && offset === undefined && storage.length !== needed && shape.every((extent) => extent >= 0)) {
    const count = Number.isSafeInteger(needed) ? needed : "more than 2^53";
    read.refuse(`${name}.data has length ${storage.length}; expected ${count} for ${type.name} [${shape.join(", ")}]`);
  }
  return operand(type, shape, strides, offset ?? 0, Math.floor(storage.length / type.parts), storage, form);
}

export function readStrides(read: Reader, value: unknown, shape: Dims, name: string): Dims | undefined {
  if (value == null) return undefined;
  const strides = read.integers(value, `${name}.strides`);
  if (strides.length === shape.length) return strides;
  return read.refuse(`${name}.strides has length ${strides.length}; expected ${shape.length}, one for each axis`);
}

/** A typed array whose items can be copied without being converted. */
function storageOf(read: Reader, data: Data, natural: ElementType, name: string): Data {
  if (data.length === 0) {
    try {
      // Every method refuses an array that has lost its bytes, which otherwise looks empty.
      data.set([]);
    } catch {
      read.refuse(`the buffer of ${name} is detached: it was transferred, or has shrunk`);
    }
  }
  return natural === FLOAT16 ? new natural.array(data.buffer, data.byteOffset, data.length) : data;
}

function fromNested(read: Reader, nested: readonly unknown[], name: string, rule: NumbersRule | undefined): Operand {
  const shape: number[] = [];
  for (let list: unknown = nested; isList(list) && shape.length < MAX_LIST; list = list[0]) shape.push(list.length);
  if (countOf(shape) > MAX_BYTES / FLOAT64.bytes) read.refuse(`${name} has too many elements`, OUT_OF_MEMORY);

  const rows: ArrayLike<unknown>[] = [];
  const path: number[] = [];
  const collect = (list: unknown, depth: number): void => {
    if (!isList(list) || list.length !== shape[depth]) {
      const found = isList(list) ? `has length ${list.length}` : `is ${show(list)}`;
      const place = `${name}[${path.slice(0, depth).join("][")}]`;
      read.refuse(`${name} is ragged: ${place} ${found}; expected a list of ${shape[depth]}`);
    }
    if (depth === shape.length - 1) return void rows.push(list);
    for (let i = 0; i < list.length; i++) {
      path[depth] = i;
      collect(list[i], depth + 1);
    }
  };
  collect(nested, 0);
  return fromRows(read, rows, shape, name, rule);
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || naturalType(value) !== undefined;
}

function fromRows(read: Reader, rows: ArrayLike<unknown>[], shape: Dims, name: string, rule?: NumbersRule): Operand {
  const natural = naturalType(rows[0]);
  for (const row of rows) {
    if (naturalType(row) !== natural) read.refuse(`${name} has a row ${show(row)} after one ${show(rows[0])}`);
  }
  if (!natural) {
    const type = rule?.((rows[0] ?? []) as unknown[]) ?? FLOAT64;
    return dense(type, shape, fromNumbers(read, rows, countOf(shape), type, name), "numbers");
  }
  const data = new natural.array(countOf(shape));
  rows.forEach((row, index) => {
    data.set(storageOf(read, row as Data, natural, name), index * row.length);
  });
  return dense(natural, shape, data, "numbers");
}

/** Numbers are values, never bits. Floats are rounded; an integer dtype must hold each exactly. */
function fromNumbers(read: Reader, rows: ArrayLike<unknown>[], count: number, type: ElementType, name: string): Data {
  if (ENCODED.includes(type)) {
    const values = dense(FLOAT64, [count], fromNumbers(read, rows, count, FLOAT64, name));
    return read.instance.copy(read.name, values, undefined, type).data as Data;
  }
  const data = new type.array(count);
  const isFloat = type.array === Float64Array || type.array === Float32Array;
  let index = 0;
  for (const row of rows) {
    for (let i = 0; i < row.length; i++, index++) {
      const item = row[i];
      if (isFloat && typeof item === "number") data[index] = item;
      else if (isFloat || !storeExactly(data, index, item, type)) {
        read.refuse(`element ${index} of ${name} is ${show(item)}; expected a number that ${type.name} holds`);
      }
    }
  }
  return data;
}

function storeExactly(data: Data, index: number, item: unknown, type: ElementType): boolean {
  const isFlag = type === BOOL && (typeof item === "boolean" || typeof item === "number");
  const value = isFlag ? Number(Number(item) !== 0) : item;
  if (typeof value !== "bigint" && !Number.isInteger(value)) return false;
  const exact = type.bytes === 8 ? BigInt(value as number) : Number(value);
  data[index] = exact;
  return data[index] === exact;
}
