// Functions of two or three tensors, which broadcast against each other.
import type { DType, FloatingOf, Input, Made, MaybeOutput, Mode, OutOption, Returned } from "../tensors/types.js";
import type { Promoted } from "./promotion.js";

/**
 * The options of arithmetic, comparisons and `where`.
 *
 * @example
 * ops.mul(bytes, bytes, { dtype: "int32" });
 */
export interface BinaryOptions<D = DType, Out = MaybeOutput> extends OutOption<Out> {
  /** Of the result's usual kind or a higher one. The work is done at least this wide. By default that of `out`. */
  readonly dtype?: D | undefined;
}

/**
 * The options of `clamp`, which needs at least one bound.
 *
 * @example
 * ops.clamp(x, { min: 0, max: 6 });
 */
export interface ClampOptions<Low = Input, High = Input, D = DType, Out = MaybeOutput> extends BinaryOptions<D, Out> {
  readonly min?: Low | undefined;
  readonly max?: High | undefined;
}

type Arithmetic<M extends Mode> = <
  A extends Input,
  B extends Input,
  D extends DType = Promoted<A, B>,
  Out extends MaybeOutput = undefined,
>(
  a: A,
  b: B,
  options?: BinaryOptions<D, Out>,
) => Returned<M, Out, Made<M, D>>;

type FloatingArithmetic<M extends Mode> = <
  A extends Input,
  B extends Input,
  D extends DType = FloatingOf<Promoted<A, B>>,
  Out extends MaybeOutput = undefined,
>(
  a: A,
  b: B,
  options?: BinaryOptions<D, Out>,
) => Returned<M, Out, Made<M, D>>;

type Comparison<M extends Mode> = <
  A extends Input,
  B extends Input,
  D extends DType = "bool",
  Out extends MaybeOutput = undefined,
>(
  a: A,
  b: B,
  options?: BinaryOptions<D, Out>,
) => Returned<M, Out, Made<M, D>>;

export interface Binary<M extends Mode> {
  /**
   * The sums. Integers wrap.
   *
   * @example
   * ops.add(x, bias);
   * ops.add(bytes, bytes, { dtype: "int32" }); // does not wrap
   */
  add: Arithmetic<M>;
  /**
   * The differences. Integers wrap.
   *
   * @example
   * ops.sub(pixels, [0.485, 0.456, 0.406]);
   */
  sub: Arithmetic<M>;
  /**
   * The products. Integers wrap.
   *
   * @example
   * ops.mul(x, 2, { out: x }); // in place
   */
  mul: Arithmetic<M>;
  /**
   * The quotients. Integers give floats.
   *
   * @example
   * ops.div(bytes, 255); // float32
   */
  div: FloatingArithmetic<M>;
  /**
   * `a` to the power `b`, with C99's special values. Integers give floats.
   *
   * @example
   * ops.pow([1, 2, 3], 2).data; // 1, 4, 9
   */
  pow: FloatingArithmetic<M>;
  /**
   * The greater of each pair. NaN wins.
   *
   * @example
   * ops.maximum([1, 5], 3).data; // 3, 5
   */
  maximum: Arithmetic<M>;
  /**
   * The lesser of each pair. NaN wins.
   *
   * @example
   * ops.minimum([1, 5], 3).data; // 1, 3
   */
  minimum: Arithmetic<M>;
  /**
   * Where `a` equals `b`. NaN equals nothing.
   *
   * @example
   * ops.equal([1, 2, 3], 2).data; // 0, 1, 0
   */
  equal: Comparison<M>;
  /**
   * Where `a` differs from `b`, or either is NaN.
   *
   * @example
   * ops.notEqual([1, 2, 3], 2).data; // 1, 0, 1
   */
  notEqual: Comparison<M>;
  /**
   * Where `a` < `b`.
   *
   * @example
   * ops.less([1, 2, 3], 2).data; // 1, 0, 0
   */
  less: Comparison<M>;
  /**
   * Where `a` ≤ `b`.
   *
   * @example
   * ops.lessEqual([1, 2, 3], 2).data; // 1, 1, 0
   */
  lessEqual: Comparison<M>;
  /**
   * Where `a` > `b`.
   *
   * @example
   * ops.greater([1, 2, 3], 2).data; // 0, 0, 1
   */
  greater: Comparison<M>;
  /**
   * Where `a` ≥ `b`.
   *
   * @example
   * ops.greaterEqual([1, 2, 3], 2).data; // 0, 1, 1
   */
  greaterEqual: Comparison<M>;
  /**
   * Limits each element to a range. NaN propagates, and where `min` exceeds `max` the result is `max`.
   *
   * @example
   * ops.clamp([-2, 0.5, 9], { min: 0, max: 1 }).data; // 0, 0.5, 1
   */
  clamp<
    X extends Input,
    Low extends Input = X,
    High extends Input = X,
    D extends DType = Promoted<X, Low> | Promoted<X, High>,
    Out extends MaybeOutput = undefined,
  >(x: X, options: ClampOptions<Low, High, D, Out>): Returned<M, Out, Made<M, D>>;
  /**
   * `a` where `condition` is not zero, and `b` elsewhere.
   *
   * @example
   * ops.where(mask, scores, -Infinity);
   */
  where<A extends Input, B extends Input, D extends DType = Promoted<A, B>, Out extends MaybeOutput = undefined>(
    condition: Input,
    a: A,
    b: B,
    options?: BinaryOptions<D, Out>,
  ): Returned<M, Out, Made<M, D>>;
}
