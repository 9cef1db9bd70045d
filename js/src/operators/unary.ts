// Functions of one element.
import type {
  ComplexDType,
  DTypeOf,
  FloatDType,
  FloatingOf,
  Input,
  Made,
  MaybeOutput,
  Mode,
  OutOption,
  Returned,
} from "../tensors/types.js";

/**
 * The options of `sqrt`.
 *
 * @example
 * ops.sqrt(x, { dtype: "float64" });
 */
export interface SqrtOptions<D = FloatDType | ComplexDType, Out = MaybeOutput> extends OutOption<Out> {
  /** By default that of `out`, else that of `x`; integers give floats. */
  readonly dtype?: D | undefined;
}

export interface Unary<M extends Mode> {
  /**
   * The square root of each element; the principal root of a complex one.
   *
   * @example
   * ops.sqrt([1, 4, 9]).data; // 1, 2, 3
   * ops.sqrt(x, { out: x }); // in place
   */
  sqrt<
    X extends Input,
    D extends FloatDType | ComplexDType = FloatingOf<DTypeOf<X>>,
    Out extends MaybeOutput = undefined,
  >(x: X, options?: SqrtOptions<D, Out>): Returned<M, Out, Made<M, D>>;
}
