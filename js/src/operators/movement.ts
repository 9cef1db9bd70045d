// Operators that move elements without arithmetic.
import { asIntegers, type HooksByName } from "../arguments/hooks.js";
import { FLOAT64 } from "../tensors/dtypes.js";
import type { DType, DTypeOf, Input, Made, MaybeOutput, Mode, OutOption, Returned } from "../tensors/types.js";

export interface Movement<M extends Mode> {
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
  /**
   * A contiguous copy; or a copy into `out`, broadcast and converted to fit it.
   *
   * @example
   * ops.copy({ data, shape: [3, 2], strides: [1, 3] }); // transposes
   */
  copy<X extends Input, Out extends MaybeOutput = undefined>(
    x: X,
    options?: OutOption<Out>,
  ): Returned<M, Out, Made<M, DTypeOf<X>>>;
  /**
   * Repeats the axes of length 1 to reach `size`, in which -1 keeps a dimension.
   *
   * @example
   * ops.expand([[1], [2]], [2, 3]).data; // 1, 1, 1, 2, 2, 2
   */
  expand<X extends Input, Out extends MaybeOutput = undefined>(
    x: X,
    size: ArrayLike<number | bigint>,
    options?: OutOption<Out>,
  ): Returned<M, Out, Made<M, DTypeOf<X>>>;
}

export const MOVEMENT_HOOKS: HooksByName = {
  take: { numbers: { indices: (numbers) => asIntegers(numbers, FLOAT64) } },
};
