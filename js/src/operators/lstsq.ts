import { batch, type Operator } from "../operator.js";
import type {
  ComplexDType,
  DType,
  DTypeOf,
  Input,
  Made,
  MaybeOutput,
  Mode,
  OutOption,
  Output,
  Returned,
  Tensor,
} from "../tensors/types.js";

type LstsqOut = { readonly x: Output; readonly rank?: MaybeOutput } | undefined;

/**
 * The options of `lstsq`.
 *
 * @example
 * ops.lstsq(a, b, { rcond: 1e-8 });
 */
export interface LstsqOptions<Out = LstsqOut> extends OutOption<Out> {
  /** Directions weaker than this share of the strongest count as zero. By default, NumPy's value. */
  readonly rcond?: number | undefined;
}

/**
 * A solution, and the rank of the matrix.
 *
 * @example
 * const { x, rank } = ops.lstsq(a, b);
 */
export interface LstsqResult<D extends DType = DType, M extends Mode = "call"> {
  x: Made<M, D>;
  /** A number for a plain call on one matrix; otherwise a tensor of the batch shape. */
  rank: M extends "plan" ? Made<M, "int32"> : number | Tensor<"int32">;
}

type Promoted<A extends DType, B extends DType> = A extends B ? A : B extends DType ? Widest<A | B> : never;
type Widest<D> = [D & ComplexDType] extends [never]
  ? "float64" extends D
    ? "float64"
    : "float32"
  : [D & ("float64" | "complex128")] extends [never]
    ? "complex64"
    : "complex128";

export interface Lstsq<M extends Mode> {
  /**
   * The shortest `x` that brings `a x` closest to `b`, for a matrix of any shape and rank, or for each in a batch.
   *
   * @example
   * const { x, rank } = ops.lstsq([[1, 0], [1, 1], [1, 2]], [1, 3, 5]); // x is 1, 2
   */
  lstsq<A extends Input, B extends Input, Out extends LstsqOut = undefined>(
    a: A,
    b: B,
    options?: LstsqOptions<Out>,
  ): Returned<M, Out, LstsqResult<Promoted<DTypeOf<A>, DTypeOf<B>>, M>>;
}

export const lstsq: Operator = {
  name: "lstsq",
  arity: 2,
  options: ["rcond"],
  outputs: ["x", "rank"],
  optional: ["rank"],
  read: (read, { rcond }, a, b) => ({
    operands: [read.tensor(a, "a"), read.tensor(b, "b")],
    asked: undefined,
    parameters: [read.number(rcond, "rcond")],
  }),
  loop: (layouts) => batch(layouts, -2),
  finish(result, _, isPlan) {
    const rank = result.rank as Tensor<"int32">;
    if (!isPlan && rank.shape.length === 0) result.rank = rank.data[0];
  },
};
