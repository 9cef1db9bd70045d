// C++ sees only copies of JavaScript's arrays, so their overlaps are found here.
import { type Operand, sameNumbers, spanOf, stridesOf } from "./operand.js";

function sameStorage(a: Operand, b: Operand): boolean {
  if (!a.data || !b.data) return a.address !== 0 && a.address === b.address;
  const [first, second] = [a.data.buffer, b.data.buffer];
  if (first === second) return true;
  // A shared buffer that has been through postMessage is another object for the same memory.
  return first.byteLength === second.byteLength && [first, second].every(isShared);
}

export function isShared(buffer: ArrayBufferLike): boolean {
  return buffer[Symbol.toStringTag] === "SharedArrayBuffer";
}

function byteRange(operand: Operand): [number, number] {
  const [first, end] = spanOf(operand);
  const start = operand.data?.byteOffset ?? 0;
  return [start + first * operand.type.bytes, start + end * operand.type.bytes];
}

function rangesMeet(a: Operand, b: Operand): boolean {
  const [[firstOfA, endOfA], [firstOfB, endOfB]] = [byteRange(a), byteRange(b)];
  return Math.max(firstOfA, firstOfB) < Math.min(endOfA, endOfB);
}

/** Whether two arrays of JavaScript's certainly have bytes in common. */
export function overlaps(a: Operand, b: Operand): boolean {
  return a.data !== undefined && a.data.buffer === b.data?.buffer && rangesMeet(a, b);
}

/** Whether writing one piece of `output` could change a later piece of `input`. */
export function clobbers(output: Operand, input: Operand, walkedTogether: boolean): boolean {
  if (!sameStorage(output, input) || !rangesMeet(output, input)) return false;
  const inPlace =
    walkedTogether &&
    sameNumbers(byteRange(output), byteRange(input)) &&
    sameNumbers(output.shape, input.shape) &&
    sameNumbers(stridesOf(output), stridesOf(input));
  return !inPlace;
}
