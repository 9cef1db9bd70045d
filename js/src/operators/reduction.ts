// Reductions, and operators that work row by row.
import type {
  ComplexDType,
  DTypeOf,
  Float8DType,
  FloatDType,
  FloatingOf,
  Input,
  Made,
  MaybeOutput,
  Mode,
  OutOption,
  Returned,
} from "../tensors/types.js";

type MeanDType = FloatDType | Float8DType | ComplexDType;

/**
 * The options of `mean`.
 *
 * @example
 * ops.mean(x, { axis: [0, -1], keepDims: true });
 */
export interface MeanOptions<D = MeanDType, Out = MaybeOutput> extends OutOption<Out> {
  /** The axis or axes to average over; all by default. */
  readonly axis?: number | ArrayLike<number> | undefined;
  /** Whether those axes stay, with length 1. */
  readonly keepDims?: boolean | undefined;
  /** By default that of `out`, else that of `x`; integers give floats. */
  readonly dtype?: D | undefined;
}

export interface Reduction<M extends Mode> {
  /**
   * The mean over any axes, with an error that does not grow with their length.
   *
   * @example
   * ops.mean([[1, 2], [3, 4]], { axis: 0 }).data; // 2, 3
   */
  mean<X extends Input, D extends MeanDType = FloatingOf<DTypeOf<X>>, Out extends MaybeOutput = undefined>(
    x: X,
    options?: MeanOptions<D, Out>,
  ): Returned<M, Out, Made<M, D>>;
  /**
   * The mean of each channel: `(N, C, ...)` gives `(N, C, 1, ..., 1)`.
   *
   * @example
   * ops.globalAveragePool({ data: features, shape: [1, 2048, 7, 7] }).shape; // [1, 2048, 1, 1]
   */
  globalAveragePool<X extends Input, Out extends MaybeOutput = undefined>(
    x: X,
    options?: OutOption<Out>,
  ): Returned<M, Out, Made<M, DTypeOf<X>>>;
}
