// Lays a view out densely. Files need no `load`, so the checks and copies of C++ are out of reach here.
import type { Data } from "../tensors/dtypes.js";
import { denseBytes, isContiguous, type Operand, spanOf, stridesOf } from "../tensors/operand.js";

/** Why a view cannot be read, if it cannot. */
export function layoutFault(operand: Operand): string | undefined {
  const { type, shape, offset, capacity } = operand;
  if (shape.some((extent) => extent < 0)) return `has shape [${shape}]; expected no negative dimension`;
  const [first, end] = spanOf(operand);
  if (first < 0 || end > capacity) return `reaches outside its storage of ${capacity} elements`;
  const isSound = (stride: number, axis: number) =>
    shape[axis] === 1 || (axis === shape.length - 1 ? stride === 1 : Number.isInteger(stride * type.bytes));
  if (type.bytes < 1 && end > 0 && !(Number.isInteger(offset * type.bytes) && stridesOf(operand).every(isSound))) {
    return `is ${type.name}; expected dense rows that each start on a byte`;
  }
  return undefined;
}

/** `target` is aligned as the view's array is. */
export function gather(operand: Operand, target: Uint8Array): void {
  const { type, shape } = operand;
  const size = denseBytes(operand);
  if (size === 0) return;
  // Words of unsigned integers keep every bit of a NaN.
  const Words = type.bytes >= 4 ? Uint32Array : type.bytes === 2 ? Uint16Array : Uint8Array;
  const wordsOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView) =>
    new Words(buffer as ArrayBuffer, byteOffset, byteLength / Words.BYTES_PER_ELEMENT);
  const [from, to] = [wordsOf(operand.data as Data), wordsOf(target.subarray(0, size))];
  const width = type.bytes / Words.BYTES_PER_ELEMENT;
  const strides = stridesOf(operand);

  let filled = 0;
  const copyRun = (start: number, length: number) => {
    if (length > 32) to.set(from.subarray(start, start + length), filled);
    else for (let i = 0; i < length; i++) to[filled + i] = from[start + i] as number;
    filled += length;
  };
  const copyAxis = (axis: number, start: number) => {
    const [extent, stride] = [shape[axis] as number, (strides[axis] as number) * width];
    if (axis < shape.length - 1) for (let i = 0; i < extent; i++) copyAxis(axis + 1, start + i * stride);
    else if (stride === width || extent === 1) copyRun(start, Math.ceil(extent * width));
    else for (let i = 0; i < extent; i++) copyRun(start + i * stride, width);
  };
  if (isContiguous(operand)) copyRun(operand.offset * width, to.length);
  else copyAxis(0, operand.offset * width);
}
