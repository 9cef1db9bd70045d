import type { Tensor } from "laneops";

/** A tensor whose `data` holds the values themselves. */
export type Real = Tensor<"float32" | "float64">;

/** What a panel works on: one of its samples, or the visitor's own data. */
export interface Dataset {
  tensor: Real;
  /** A picture has shape [height, width, 3] and values from 0 to 1. */
  isPicture: boolean;
}

export function largestFinite(values: Iterable<number>): number {
  let largest = 0;
  for (const value of values) if (Number.isFinite(value)) largest = Math.max(largest, Math.abs(value));
  return largest;
}

export function toRows(values: Real["data"], columns: number): number[][] {
  return Array.from({ length: values.length / columns }, (_, row) => [
    ...values.subarray(row * columns, (row + 1) * columns),
  ]);
}
