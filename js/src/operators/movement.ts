// Operators that move elements without arithmetic.
import type {
  Compressed,
  CompressedInput,
  DType,
  DTypeOf,
  Input,
  Made,
  MaybeOutput,
  Mode,
  OutOption,
  Returned,
} from "../tensors/types.js";
import type { Promoted } from "./promotion.js";

/**
 * The options of `take`.
 *
 * @example
 * ops.take(rgba, [2, 1, 0], { axis: -1 }); // BGR
 */
export interface TakeOptions<Out = MaybeOutput> extends OutOption<Out> {
  /** 0 by default. */
  readonly axis?: number | undefined;
}

/**
 * The options of `concat`.
 *
 * @example
 * ops.concat([ones, x], { axis: 1, dtype: "float64" });
 */
export interface ConcatOptions<D = DType, Out = MaybeOutput> extends TakeOptions<Out> {
  /** By default that of `out`, else the members' promoted dtype. */
  readonly dtype?: D | undefined;
}

type CompressedRows<M extends Mode, X extends CompressedInput> = Returned<
  M,
  undefined,
  Compressed<DTypeOf<X["codes"]>, M>
>;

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
  /**
   * The slices of `x` that `indices` name, whose shape replaces the axis. A negative index counts from the end; one
   * out of range is refused before anything is written.
   *
   * @example
   * ops.take([10, 20, 30], [2, 0, -1]).data; // 30, 10, 30
   */
  take<X extends Input, Out extends MaybeOutput = undefined>(
    x: X,
    indices: Input,
    options?: TakeOptions<Out>,
  ): Returned<M, Out, Made<M, DTypeOf<X>>>;
  /**
   * Some rows of a compressed tensor.
   *
   * @example
   * ops.take(index, [4, 2]);
   */
  take<X extends CompressedInput>(x: X, indices: Input, options?: TakeOptions<undefined>): CompressedRows<M, X>;
  /**
   * Joins tensors that agree in every dimension but one.
   *
   * @example
   * ops.concat([[1, 2], [3]]).data; // 1, 2, 3
   */
  concat<X extends Input, D extends DType = DTypeOf<X> | Promoted<X, X>, Out extends MaybeOutput = undefined>(
    tensors: readonly X[],
    options?: ConcatOptions<D, Out>,
  ): Returned<M, Out, Made<M, D>>;
  /**
   * Joins the rows of compressed tensors that have one dtype and block size.
   *
   * @example
   * index = ops.concat([index, ops.compress(more, { dtype: "int4" })]);
   */
  concat<X extends CompressedInput>(tensors: readonly X[], options?: TakeOptions<undefined>): CompressedRows<M, X>;
}
