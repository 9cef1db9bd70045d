import type { Compressed, Tensor } from "laneops";

export function count(shape: readonly number[]): number {
  return shape.reduce((product, length) => product * length, 1);
}

/** The rows and columns of a tensor whose leading axes are laid end to end. */
export function asMatrix(shape: readonly number[]): [rows: number, columns: number] {
  return shape.length < 2 ? [count(shape), 1] : [count(shape.slice(0, -1)), count(shape.slice(-1))];
}

/** Codes count with the scales and zero points that they are useless without. */
export function storedBytes(stored: Tensor | Compressed): number {
  const parts = "codes" in stored ? [stored.codes, stored.scales, stored.zeroPoints] : [stored];
  return parts.reduce((sum, part) => sum + (part?.data.byteLength ?? 0), 0);
}

export function showShape(shape: readonly number[]): string {
  return `[${shape.join(", ")}]`;
}
