// What a panel works on, and the ways to bring it to the dtype that the panel needs.
import type { FloatDType, Input, Ops, Tensor } from "laneops";

/** A tensor whose `data` holds the values themselves. */
export type Real = Tensor<"float32" | "float64">;

/** One of the samples, or the visitor's own data. */
export interface Dataset {
  /** Tells a dataset from all others once it has been copied to a worker. */
  id: string;
  /** What its downloads are named after. */
  name: string;
  /** In the dtype that it was stored in. */
  tensor: Tensor;
  /** A picture is float32 of shape [height, width, 3], from 0 to 1. */
  isPicture: boolean;
  /** Of a table. */
  columns?: { name: string; isDate: boolean }[];
}

export const isComplex = ({ dtype }: Pick<Tensor, "dtype">): boolean => dtype.startsWith("complex");
export const isHalf = ({ dtype }: Pick<Tensor, "dtype">): boolean => dtype.endsWith("float16");

export function widen(ops: Ops, tensor: Tensor): Tensor<"float64" | "complex128"> {
  return ops.cast(tensor, isComplex(tensor) ? "complex128" : "float64");
}

export function realValues(ops: Ops, { tensor }: Dataset): Tensor<"float64"> {
  if (isComplex(tensor))
    throw new Error(`This panel shows real numbers, and your data is ${tensor.dtype}. Sqrt and the console take it.`);
  return ops.cast(tensor, "float64");
}

export function requireFinite({ data, shape }: Real): void {
  const bad = data.findIndex((value) => !Number.isFinite(value));
  if (bad < 0) return;
  const row = Math.floor(bad / (data.length / shape[0])) + 1;
  throw new Error(`This panel needs finite numbers, but row ${row} of your data has ${data[bad]}.`);
}

export function largestFinite(values: ArrayLike<number>): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++)
    if (Number.isFinite(values[i])) largest = Math.max(largest, Math.abs(values[i]));
  return largest;
}

/** A cast that refuses to turn the largest value into infinity or zero, which would void every figure after it. */
export function narrow<D extends FloatDType>(ops: Ops, x: Input, dtype: D): Tensor<D> {
  const largest = largestFinite(ops.cast(x, "float64").data);
  const cast = ops.toArray<number>(ops.cast(largest, dtype));
  if (cast === Infinity || (cast === 0 && largest > 0))
    throw new Error(`The data reaches ${largest}, which is too ${cast ? "large" : "small"} for ${dtype}.`);
  return ops.cast(x, dtype);
}

const reorder = <T extends Real>(ops: Ops, x: T, axes: number[]): T => ops.copy(ops.transpose<Real>(x, axes)) as T;

/** A picture as [3, height, width], and back. */
export const toPlanes = <T extends Real>(ops: Ops, picture: T): T => reorder(ops, picture, [2, 0, 1]);
export const fromPlanes = <T extends Real>(ops: Ops, planes: T): T => reorder(ops, planes, [1, 2, 0]);
