// Functions of one element.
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
  PackedDType,
  Returned,
} from "../tensors/types.js";

type RealResult = FloatDType | ComplexDType;
type ExactResult = Exclude<DType, Float8DType | PackedDType | "float8_e8m0">;
/** 8-bit floats count as float32. */
type KeptOf<D extends DType> = D extends ExactResult ? D : "float32";
type MagnitudeOf<D extends DType> = D extends "complex64" ? "float32" : D extends "complex128" ? "float64" : KeptOf<D>;

/**
 * The options of a function of one element.
 *
 * @example
 * ops.abs(bytes, { dtype: "int16" }); // so that -128 gives 128
 */
export interface UnaryOptions<D = ExactResult, Out = MaybeOutput> extends OutOption<Out> {
  /** The result's dtype, of the usual one's kind or a higher one. By default that of `out`. */
  readonly dtype?: D | undefined;
}

/**
 * The options of `sqrt`.
 *
 * @example
 * ops.sqrt(x, { dtype: "float64" });
 */
export type SqrtOptions<D = RealResult, Out = MaybeOutput> = UnaryOptions<D, Out>;

/**
 * The options of `gelu`.
 *
 * @example
 * ops.gelu(x, { approximate: "tanh" });
 */
export interface GeluOptions<D = RealResult, Out = MaybeOutput> extends UnaryOptions<D, Out> {
  /** "tanh" is the form of GPT-2 and Gemma; "none", the default, is the one with erf. */
  readonly approximate?: "none" | "tanh" | undefined;
}

/** Its result has the dtype of `x`. */
type Exact<M extends Mode> = <
  X extends Input,
  D extends ExactResult = KeptOf<DTypeOf<X>>,
  Out extends MaybeOutput = undefined,
>(
  x: X,
  options?: UnaryOptions<D, Out>,
) => Returned<M, Out, Made<M, D>>;

/** It gives floats for integers. */
type Real<M extends Mode> = <
  X extends Input,
  D extends RealResult = FloatingOf<DTypeOf<X>>,
  Out extends MaybeOutput = undefined,
>(
  x: X,
  options?: UnaryOptions<D, Out>,
) => Returned<M, Out, Made<M, D>>;

export interface Unary<M extends Mode> {
  /**
   * The absolute value of each element. That of a complex number is real.
   *
   * @example
   * ops.abs([-1, 2]).data; // 1, 2
   */
  abs<X extends Input, D extends ExactResult = MagnitudeOf<DTypeOf<X>>, Out extends MaybeOutput = undefined>(
    x: X,
    options?: UnaryOptions<D, Out>,
  ): Returned<M, Out, Made<M, D>>;

  /**
   * Each element with the other sign. Integers wrap.
   *
   * @example
   * ops.neg([-1, 2]).data; // 1, -2
   */
  neg: Exact<M>;

  /**
   * -1, 0 or 1 for each element; NaN for a NaN.
   *
   * @example
   * ops.sign([-5, 0, 3]).data; // -1, 0, 1
   */
  sign: Exact<M>;

  /**
   * Each element rounded down.
   *
   * @example
   * ops.floor([-1.5, 1.5]).data; // -2, 1
   */
  floor: Exact<M>;

  /**
   * Each element rounded up.
   *
   * @example
   * ops.ceil([-1.5, 1.5]).data; // -1, 2
   */
  ceil: Exact<M>;

  /**
   * Each element rounded to the nearest integer, and ties to the even one, unlike `Math.round`.
   *
   * @example
   * ops.round([0.5, 1.5, 2.5]).data; // 0, 2, 2
   */
  round: Exact<M>;

  /**
   * Each element, or 0 if it is negative.
   *
   * @example
   * ops.relu([-1, 2]).data; // 0, 2
   */
  relu: Exact<M>;

  /**
   * 1 / x, correctly rounded.
   *
   * @example
   * ops.reciprocal([2, 4]).data; // 0.5, 0.25
   */
  reciprocal: Real<M>;

  /**
   * The square root of each element; the principal root of a complex one.
   *
   * @example
   * ops.sqrt([1, 4, 9]).data; // 1, 2, 3
   * ops.sqrt(x, { out: x }); // in place
   */
  sqrt: Real<M>;

  /**
   * 1 / √x.
   *
   * @example
   * ops.rsqrt([4, 16]).data; // 0.5, 0.25
   */
  rsqrt: Real<M>;

  /**
   * e to the power of each element.
   *
   * @example
   * ops.exp([0, 1]).data; // 1, 2.718…
   */
  exp: Real<M>;

  /**
   * The natural logarithm of each element.
   *
   * @example
   * ops.log([1, 0]).data; // 0, -Infinity
   */
  log: Real<M>;

  /**
   * The sine of each angle, in radians, however large.
   *
   * @example
   * ops.sin([0, Math.PI / 2]).data; // 0, 1
   */
  sin: Real<M>;

  /**
   * The cosine of each angle, in radians, however large.
   *
   * @example
   * ops.cos([0, Math.PI]).data; // 1, -1
   */
  cos: Real<M>;

  /**
   * The hyperbolic tangent of each element.
   *
   * @example
   * ops.tanh([0, Infinity]).data; // 0, 1
   */
  tanh: Real<M>;

  /**
   * 1 / (1 + e⁻ˣ), the logistic function.
   *
   * @example
   * ops.sigmoid([0, Infinity]).data; // 0.5, 1
   */
  sigmoid: Real<M>;

  /**
   * The error function of each element.
   *
   * @example
   * ops.erf([0, 1]).data; // 0, 0.842…
   */
  erf: Real<M>;

  /**
   * x · sigmoid(x), also called swish.
   *
   * @example
   * ops.silu([0, 1]).data; // 0, 0.731…
   */
  silu: Real<M>;

  /**
   * x · (1 + erf(x / √2)) / 2, or its approximation by tanh.
   *
   * @example
   * ops.gelu([0, 1]).data; // 0, 0.841…
   */
  gelu<X extends Input, D extends RealResult = FloatingOf<DTypeOf<X>>, Out extends MaybeOutput = undefined>(
    x: X,
    options?: GeluOptions<D, Out>,
  ): Returned<M, Out, Made<M, D>>;
}
