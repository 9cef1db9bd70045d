// Other libraries' tensors, put into our words. Each is read as its library means it, or refused.
import type { Values } from "./values.js";

/** Our own fields, whose values have not been checked. */
export type Fields = Partial<Record<"data" | "shape" | "dtype" | "strides" | "offset", unknown>> & {
  /** Writing to `data` would not reach the caller's tensor. */
  readonly isCopy?: boolean;
  /** Nothing says where in `data` the tensor starts, though its class may know. */
  readonly hidesOffset?: boolean;
};

interface Foreign extends Fields {
  /** ONNX Runtime and Transformers.js. */
  dims?: unknown;
  type?: unknown;
  /** ndarray's strides; a method in Transformers.js. */
  stride?: unknown;
  /** numpy-ts. */
  storage?: { offset?: unknown };
  /** TensorFlow.js and jax-js. In jax-js it uses up a reference, and `ref` makes another. */
  dataSync?(): unknown;
  ref?: Foreign;
  /** Readers of .npy files. */
  fortranOrder?: unknown;
  width?: unknown;
  height?: unknown;
  channels?: unknown;
}

/** The dtypes of ndarray that only say what `data` is. */
const CONTAINER_NAMES: readonly unknown[] = ["array", "buffer", "uint8_clamped", "bigint64", "biguint64"];

export function fieldsOf(read: Values, value: object, name: string): Fields {
  try {
    return translate(value);
  } catch (error) {
    // The getters of a tensor that is disposed, or on the GPU, throw.
    return read.refuse(`${name} cannot be read: ${error instanceof Error ? error.message : String(error)}`);
  }
}

function translate(given: Foreign): Fields {
  const shape = given.shape ?? given.dims ?? (given.width === undefined ? undefined : imageShape(given));
  const named = given.dtype ?? given.type;
  const dtype = CONTAINER_NAMES.includes(named) ? undefined : named;
  if (typeof given.dataSync === "function") {
    return { data: (given.ref ?? given).dataSync?.(), shape, dtype, isCopy: true };
  }
  const declared = given.strides ?? (typeof given.stride === "function" ? undefined : given.stride);
  const strides = declared ?? (given.fortranOrder === true ? columnMajor(shape as number[]) : undefined);
  const offset = given.offset ?? given.storage?.offset;
  const hidesOffset = strides != null && offset == null && !isPlainObject(given);
  return { data: given.data, shape, dtype, strides, offset, hidesOffset };
}

function imageShape({ height, width, channels }: Foreign): unknown[] {
  return [height, width, channels ?? 4];
}

function columnMajor(shape: readonly number[]): number[] {
  return shape.map((_, axis) => shape.slice(0, axis).reduce((count, extent) => count * extent, 1));
}

/** Of any realm. */
export function isPlainObject(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
