// A scalar reading of tensors that shares no code with the package.
import { readFileSync } from "node:fs";
import { OpError } from "laneops";
import { expect } from "vitest";

export const ARRAYS = {
  float32: Float32Array,
  float64: Float64Array,
  complex64: Float32Array,
  complex128: Float64Array,
  float16: Uint16Array,
  bfloat16: Uint16Array,
  bool: Uint8Array,
  float8_e4m3fn: Uint8Array,
  float8_e5m2: Uint8Array,
  hifloat8: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
};
export const DTYPES = Object.keys(ARRAYS);

/** Exponent bits and fraction bits. */
const FIELDS = {
  float16: [5, 10],
  bfloat16: [8, 7],
  float8_e4m3fn: [4, 3],
  float8_e5m2: [5, 2],
  float32: [8, 23],
  complex64: [8, 23],
  float64: [11, 52],
  complex128: [11, 52],
};
const HIFLOAT8 = JSON.parse(readFileSync(new URL("../../vectors/hifloat8.json", import.meta.url), "utf8")).map(
  (value) => ({ nan: Number.NaN, inf: Infinity, "-inf": -Infinity })[value] ?? value,
);

export const partsOf = (dtype) => (dtype.startsWith("complex") ? 2 : 1);
export const sizeOf = (dtype) => ARRAYS[dtype].BYTES_PER_ELEMENT * partsOf(dtype);
export const countOf = (shape) => shape.reduce((count, extent) => count * extent, 1);
export const bytesOf = (data) => Buffer.from(data.buffer, data.byteOffset, data.byteLength);
export const unitRoundoff = (dtype) => 2 ** -(FIELDS[dtype][1] + 1);

export function ulpAt(value, dtype) {
  const [exponentBits, fractionBits] = FIELDS[dtype];
  return 2 ** (Math.max(Math.floor(Math.log2(Math.abs(value))), 2 - 2 ** (exponentBits - 1)) - fractionBits);
}

function decode(bits, dtype) {
  if (dtype === "hifloat8") return HIFLOAT8[bits];
  const [e, f] = FIELDS[dtype];
  const [sign, exponent, fraction] = [bits >> (e + f) ? -1 : 1, (bits >> f) % 2 ** e, bits % 2 ** f];
  if (exponent === 2 ** e - 1 && dtype !== "float8_e4m3fn") return fraction ? Number.NaN : sign * Infinity;
  if (exponent === 15 && fraction === 7 && dtype === "float8_e4m3fn") return Number.NaN;
  return sign * (fraction + (exponent ? 2 ** f : 0)) * 2 ** (Math.max(exponent, 1) - 2 ** (e - 1) + 1 - f);
}

/** Each element's place in the storage, in row-major order. */
export function placesOf({ shape, strides, offset = 0 }) {
  const stride = (axis) => strides?.[axis] ?? countOf(shape.slice(axis + 1));
  return shape.reduce(
    (outer, extent, axis) =>
      outer.flatMap((place) => Array.from({ length: extent }, (_, i) => place + i * stride(axis))),
    [offset],
  );
}

/** A tensor's values in row-major order, complex ones interleaved. */
export function valuesOf(tensor) {
  const { data, dtype } = tensor;
  const item = /float(8|16)/.test(dtype) ? (index) => decode(data[index], dtype) : (index) => data[index];
  return placesOf(tensor).flatMap((place) =>
    partsOf(dtype) === 2 ? [item(2 * place), item(2 * place + 1)] : [item(place)],
  );
}

/** A contiguous copy, bit for bit. */
export function gather(tensor) {
  const { shape, dtype } = tensor;
  const [size, source] = [sizeOf(dtype), bytesOf(tensor.data)];
  const data = new ARRAYS[dtype](countOf(shape) * partsOf(dtype));
  const target = bytesOf(data);
  for (const [index, place] of placesOf(tensor).entries())
    source.copy(target, index * size, place * size, (place + 1) * size);
  return { data, shape, dtype };
}

/** Seeded values between -1 and 1. */
export function noise(shape, Type = Float32Array, seed = 1) {
  const data = new Type(countOf(shape));
  for (let i = 0, state = seed; i < data.length; i++) {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    data[i] = state / 2 ** 31;
  }
  return { data, shape };
}

/** Compares tensors, or results of several, without printing megabytes on failure. */
export function expectSameBits(actual, expected) {
  if (expected?.data) {
    expect([actual.dtype, actual.shape]).toEqual([expected.dtype, expected.shape]);
    expect(bytesOf(actual.data).equals(bytesOf(expected.data)), "the same bits").toBe(true);
  } else if (typeof expected === "object") {
    expect(Object.keys(actual)).toEqual(Object.keys(expected));
    for (const key in expected) expectSameBits(actual[key], expected[key]);
  } else {
    expect(actual).toBe(expected);
  }
}

/** A plan's `out` as plain tensors. */
export function readAll(out) {
  if (out?.read) return out.read();
  return typeof out === "object"
    ? Object.fromEntries(Object.entries(out).map(([key, value]) => [key, readAll(value)]))
    : out;
}

export function expectRefusal(call, message, status = 161002) {
  let refusal: unknown;
  try {
    call();
  } catch (error) {
    refusal = error;
  }
  expect(refusal).toBeInstanceOf(OpError);
  expect(refusal).toMatchObject({ status, message: expect.stringMatching(message) });
}
