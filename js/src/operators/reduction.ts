// Reductions, and operators that work row by row.
import type {
  ComplexDType,
  DType,
  DTypeOf,
  Float8DType,
  FloatDType,
  FloatingOf,
  Input,
  Made,
  MaybeOutput,
  Mode,
  OutOption,
  Output,
  Returned,
} from "../tensors/types.js";

type RealResult = FloatDType | Float8DType;
type MeanDType = RealResult | ComplexDType;
type SumOf<D extends DType> = D extends MeanDType ? FloatingOf<D> : D extends "uint64" ? D : "int64";
type RealOf<D extends DType> = D extends "complex64"
  ? "float32"
  : D extends "complex128"
    ? "float64"
    : Exclude<FloatingOf<D>, ComplexDType>;

/**
 * The options of `sum`, `max`, `min` and `norm`.
 *
 * @example
 * ops.sum(x, { axis: [0, -1], keepDims: true });
 */
export interface ReduceOptions<D = DType, Out = MaybeOutput> extends OutOption<Out> {
  /** The axis or axes to reduce; all by default. */
  readonly axis?: number | ArrayLike<number> | undefined;
  /** Whether those axes stay, with length 1. */
  readonly keepDims?: boolean | undefined;
  /** The result's dtype, of the usual one's kind or a higher one. By default that of `out`. */
  readonly dtype?: D | undefined;
}

/**
 * The options of `mean`.
 *
 * @example
 * ops.mean(x, { axis: [0, -1], keepDims: true });
 */
export type MeanOptions<D = MeanDType, Out = MaybeOutput> = ReduceOptions<D, Out>;

/**
 * The options of `variance`.
 *
 * @example
 * ops.variance(x, { axis: 0, correction: 1 });
 */
export interface VarianceOptions<D = RealResult, Out = MaybeOutput> extends ReduceOptions<D, Out> {
  /** The divisor is the length less this: 0 by default, and 1 for a sample's variance. */
  readonly correction?: number | undefined;
}

/**
 * The options of `argmax` and `argmin`.
 *
 * @example
 * ops.argmax(logits, { axis: -1 });
 */
export interface ArgOptions<Out = MaybeOutput> extends OutOption<Out> {
  /** The axis to search. Without one, the index counts all elements in row-major order. */
  readonly axis?: number | undefined;
  /** Whether the searched axes stay, with length 1. */
  readonly keepDims?: boolean | undefined;
}

type TopKOut = { readonly values: Output; readonly indices: Output } | undefined;

/**
 * The options of `topk`.
 *
 * @example
 * ops.topk(distances, 10, { largest: false });
 */
export interface TopKOptions<Out = TopKOut> extends OutOption<Out> {
  /** The last by default. */
  readonly axis?: number | undefined;
  /** `false` gives the smallest. */
  readonly largest?: boolean | undefined;
}

/**
 * The best elements, best first, and where they were.
 *
 * @example
 * const { values, indices }: TopKResult<"float32"> = ops.topk(scores, 10);
 */
export interface TopKResult<D extends DType = DType, M extends Mode = "call"> {
  values: Made<M, D>;
  indices: Made<M, "int32">;
}

/**
 * The options of `softmax` and `normalize`.
 *
 * @example
 * ops.softmax(x, { axis: 1, out: x });
 */
export interface RowOptions<D = RealResult, Out = MaybeOutput> extends OutOption<Out> {
  /** The last by default. */
  readonly axis?: number | undefined;
  /** By default that of `out`, else that of `x`; integers give floats. */
  readonly dtype?: D | undefined;
}

/**
 * The options of `rmsNorm`.
 *
 * @example
 * ops.rmsNorm(x, { weight });
 */
export interface RmsNormOptions<D = RealResult, Out = MaybeOutput> extends RowOptions<D, Out> {
  /** The first of the normalized axes, which run to the last; by default the last alone. */
  readonly axis?: number | undefined;
  /** Multiplies the result. It broadcasts to the normalized axes. */
  readonly weight?: Input | undefined;
  /** Added under the root: by default 1e-6 in `rmsNorm`, and 1e-5 in `layerNorm`. */
  readonly epsilon?: number | undefined;
}

/**
 * The options of `layerNorm`.
 *
 * @example
 * ops.layerNorm(x, { weight, bias, epsilon: 1e-12 });
 */
export interface LayerNormOptions<D = RealResult, Out = MaybeOutput> extends RmsNormOptions<D, Out> {
  /** Added last. It broadcasts to the normalized axes. */
  readonly bias?: Input | undefined;
}

export interface Reduction<M extends Mode> {
  /**
   * The sum over any axes. Integers sum exactly, to 64 bits; the error of floats does not grow with the length.
   *
   * @example
   * ops.sum([[1, 2], [3, 4]], { axis: 0 }).data; // 4, 6
   */
  sum<X extends Input, D extends DType = SumOf<DTypeOf<X>>, Out extends MaybeOutput = undefined>(
    x: X,
    options?: ReduceOptions<D, Out>,
  ): Returned<M, Out, Made<M, D>>;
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
  /**
   * The largest element along any axes. A NaN wins.
   *
   * @example
   * ops.max([[1, 5], [3, 4]], { axis: 1 }).data; // 5, 4
   */
  max<X extends Input, D extends DType = DTypeOf<X>, Out extends MaybeOutput = undefined>(
    x: X,
    options?: ReduceOptions<D, Out>,
  ): Returned<M, Out, Made<M, D>>;
  /**
   * The smallest element along any axes. A NaN wins.
   *
   * @example
   * ops.min([[1, 5], [3, 4]], { axis: 1 }).data; // 1, 3
   */
  min<X extends Input, D extends DType = DTypeOf<X>, Out extends MaybeOutput = undefined>(
    x: X,
    options?: ReduceOptions<D, Out>,
  ): Returned<M, Out, Made<M, D>>;
  /**
   * The Euclidean length over any axes, with no overflow or underflow on the way.
   *
   * @example
   * ops.norm([3, 4]).data; // 5
   */
  norm<X extends Input, D extends RealResult = RealOf<DTypeOf<X>>, Out extends MaybeOutput = undefined>(
    x: X,
    options?: ReduceOptions<D, Out>,
  ): Returned<M, Out, Made<M, D>>;
  /**
   * The variance over any axes, accurate however far the mean is from zero.
   *
   * @example
   * ops.variance([1, 2, 3], { correction: 1 }).data; // 1
   */
  variance<X extends Input, D extends RealResult = RealOf<DTypeOf<X>>, Out extends MaybeOutput = undefined>(
    x: X,
    options?: VarianceOptions<D, Out>,
  ): Returned<M, Out, Made<M, D>>;
  /**
   * The index of the largest element: the first of equals, or the first NaN.
   *
   * @example
   * ops.argmax([1, 7, 7]).data; // 1
   */
  argmax<Out extends MaybeOutput = undefined>(x: Input, options?: ArgOptions<Out>): Returned<M, Out, Made<M, "int32">>;
  /**
   * The index of the smallest element: the first of equals, or the first NaN.
   *
   * @example
   * ops.argmin([1, 7, 7]).data; // 0
   */
  argmin<Out extends MaybeOutput = undefined>(x: Input, options?: ArgOptions<Out>): Returned<M, Out, Made<M, "int32">>;
  /**
   * The `k` largest elements along an axis, sorted, with equals in the order of their indices. NaN is the largest.
   *
   * @example
   * ops.topk([1, 7, 3], 2).indices.data; // 1, 2
   */
  topk<X extends Input, Out extends TopKOut = undefined>(
    x: X,
    k: number,
    options?: TopKOptions<Out>,
  ): Returned<M, Out, TopKResult<DTypeOf<X>, M>>;
  /**
   * Exponentials that sum to 1 along an axis. Nothing overflows, and `-Infinity` gives exactly 0.
   *
   * @example
   * ops.softmax([3, 3, -Infinity]).data; // 0.5, 0.5, 0
   */
  softmax<X extends Input, D extends RealResult = RealOf<DTypeOf<X>>, Out extends MaybeOutput = undefined>(
    x: X,
    options?: RowOptions<D, Out>,
  ): Returned<M, Out, Made<M, D>>;
  /**
   * Scales each row to a Euclidean length of 1. A row of zeros stays zero.
   *
   * @example
   * ops.normalize([3, 4]).data; // 0.6, 0.8
   */
  normalize<X extends Input, D extends RealResult = RealOf<DTypeOf<X>>, Out extends MaybeOutput = undefined>(
    x: X,
    options?: RowOptions<D, Out>,
  ): Returned<M, Out, Made<M, D>>;
  /**
   * Gives each row a mean of 0 and a variance of 1, and then applies `weight` and `bias`.
   *
   * @example
   * ops.layerNorm([1, 3], { epsilon: 0 }).data; // -1, 1
   */
  layerNorm<X extends Input, D extends RealResult = RealOf<DTypeOf<X>>, Out extends MaybeOutput = undefined>(
    x: X,
    options?: LayerNormOptions<D, Out>,
  ): Returned<M, Out, Made<M, D>>;
  /**
   * Divides each row by its root mean square, and then applies `weight`.
   *
   * @example
   * ops.rmsNorm([1, 7], { epsilon: 0 }).data; // 0.2, 1.4
   */
  rmsNorm<X extends Input, D extends RealResult = RealOf<DTypeOf<X>>, Out extends MaybeOutput = undefined>(
    x: X,
    options?: RmsNormOptions<D, Out>,
  ): Returned<M, Out, Made<M, D>>;
}
