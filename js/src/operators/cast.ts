import { elementwise, type Operator } from "../operator.js";
import type { DType, Input, Made, MaybeOutput, Mode, OutOption, Returned } from "../tensors/types.js";

export interface Cast<M extends Mode> {
  /**
   * Converts between any two dtypes with one rounding.
   *
   * @example
   * ops.cast(weights, "bfloat16").data; // a Uint16Array of bits
   */
  cast<D extends DType, Out extends MaybeOutput = undefined>(
    x: Input,
    dtype: D,
    options?: OutOption<Out>,
  ): Returned<M, Out, Made<M, D>>;
}

export const cast: Operator = {
  name: "cast",
  arity: 2,
  options: [],
  read: (read, { out }, x, dtype) => ({
    operands: [read.tensor(x, "x")],
    asked: out == null ? read.requiredDType(dtype, "dtype") : read.dtype(dtype, "dtype"),
    parameters: [],
  }),
  loop: elementwise,
};
