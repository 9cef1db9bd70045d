// Tensors as users hold them.
import { type Data, type ElementType, FLOAT16, FLOAT64, holds, naturalType } from "../tensors/dtypes.js";
import { type Dims, dense, denseCapacity, type Form, type Operand, operand, spanOf } from "../tensors/operand.js";
import { isShared } from "../tensors/overlap.js";
import { fieldsOf } from "./foreign.js";
import { fromList, fromNested, fromScalar, typeOfScalar } from "./numbers.js";
import type { Options, Values } from "./values.js";

export const OPERAND: unique symbol = Symbol();

/** An object of the package's own, which knows what it is as an argument. */
export abstract class Opaque {
  abstract [OPERAND](read: Values, name: string): Operand;
}

export function isCompressed(value: unknown): value is Options {
  return typeof value === "object" && value !== null && "codes" in value && "scales" in value;
}

export function readTensor(read: Values, value: unknown, name: string): Operand {
  const natural = naturalType(value);
  if (natural) return dense(natural, [(value as Data).length], storageOf(read, value as Data, natural, name), "flat");
  if (value instanceof Opaque) return value[OPERAND](read, name);
  if (Array.isArray(value)) return fromNested(read, value, name);
  if (typeof value === "object" && value !== null && !("re" in value)) return fromObject(read, value, name);
  return fromScalar(read, value, typeOfScalar(value) ?? read.expected(name, value, "a tensor"), name);
}

export function readOutput(read: Values, value: unknown, name: string): Operand {
  const output = readTensor(read, value, name);
  if (output.form === "numbers" || output.form === "copied") {
    read.refuse(`${name} holds plain numbers, or can only be read; expected a typed array to write to`);
  }
  if (output.strides && output.data && isShared(output.data.buffer)) output.form = "shared";
  return output;
}

function fromObject(read: Values, value: object, name: string): Operand {
  const given = fieldsOf(read, value, name);
  const { data, dtype } = given;
  if (data === undefined || given.shape === undefined) {
    if (isCompressed(value)) read.refuse(`${name} is compressed; expected a tensor, such as dequantize(${name})`);
    read.expected(name, value, "a tensor, such as { data, shape }");
  }
  const shape = read.integers(given.shape, `${name}.shape`);
  const natural = naturalType(data);
  let type = dtype == null || dtype === natural?.name ? natural : read.dtype(dtype, `${name}.dtype`);

  let storage: Data;
  let form: Form = given.isCopy ? "copied" : "described";
  if (natural) {
    type ??= natural;
    if (!holds(natural, type)) read.expected(`${name}.data`, data, `a ${type.array.name}, which holds ${type.name}`);
    storage = storageOf(read, data as Data, natural, name);
  } else if (Array.isArray(data)) {
    form = type ? "copied" : "numbers";
    type ??= typeOfScalar(data[0]) ?? FLOAT64;
    storage = fromList(read, data, type, `${name}.data`);
  } else {
    return read.expected(`${name}.data`, data, "a typed array or an array of numbers");
  }

  const strides = readStrides(read, given.strides, shape, name);
  const offset = given.offset == null ? undefined : read.integer(given.offset, `${name}.offset`);
  const needed = denseCapacity(type, shape) * type.parts;
  if (!strides && offset === undefined && storage.length !== needed && shape.every((extent) => extent >= 0)) {
    const count = Number.isSafeInteger(needed) ? needed : "more than 2^53";
    read.refuse(`${name}.data has length ${storage.length}; expected ${count} for ${type.name} [${shape.join(", ")}]`);
  }
  const tensor = operand(type, shape, strides, offset ?? 0, Math.floor(storage.length / type.parts), storage, form);
  if (given.hidesOffset && spanOf(tensor)[1] < tensor.capacity) {
    read.refuse(`${name} is a view of a longer array, and has no offset; expected { data, shape, strides, offset }`);
  }
  return tensor;
}

export function readStrides(read: Values, value: unknown, shape: Dims, name: string): Dims | undefined {
  if (value == null) return undefined;
  const strides = read.integers(value, `${name}.strides`);
  if (strides.length === shape.length) return strides;
  return read.refuse(`${name}.strides has length ${strides.length}; expected ${shape.length}, one for each axis`);
}

/** A typed array whose items can be copied without being converted. */
function storageOf(read: Values, data: Data, natural: ElementType, name: string): Data {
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
