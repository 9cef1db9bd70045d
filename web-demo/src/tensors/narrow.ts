import type { FloatDType, Input, Ops, Tensor } from "laneops";
import { largestFinite } from "./real.ts";

/** A cast that refuses to turn a finite value into infinity, which would make every figure after it meaningless. */
export function narrow<D extends FloatDType>(ops: Ops, x: Input, dtype: D): Tensor<D> {
  const largest = largestFinite(ops.cast(x, "float64").data);
  if (ops.toArray(ops.cast(largest, dtype)) === Infinity)
    throw new Error(`The data reaches ${largest}, which is too large for ${dtype}.`);
  return ops.cast(x, dtype);
}
