// Solvers and decompositions.
import type { HooksByName } from "../arguments/hooks.js";
import type {
  ComplexDType,
  DType,
  DTypeOf,
  FloatDType,
  FloatingOf,
  Input,
  Made,
  MaybeOutput,
  Mode,
  OutOption,
  Output,
  Returned,
  Tensor,
  TypedArray,
} from "../tensors/types.js";

/**
 * Which factors `qr` computes.
 *
 * @example
 * const mode: QrMode = "complete";
 */
export type QrMode = "reduced" | "complete" | "r";

type QrOut = { readonly q?: MaybeOutput; readonly r: Output; readonly permutation?: MaybeOutput } | undefined;

/**
 * The options of `qr`.
 *
 * @example
 * ops.qr(a, { mode: "r", pivoting: true });
 */
export interface QrOptions<Kind = QrMode, Pivoting = boolean, Out = QrOut> extends OutOption<Out> {
  /** `reduced` (the default), `complete` for a square Q, or `r` for R alone. */
  readonly mode?: Kind | undefined;
  /** Makes R's diagonal non-negative. */
  readonly positive?: boolean | undefined;
  /** Orders the columns so that R's diagonal falls in size, and adds `permutation`. */
  readonly pivoting?: Pivoting | undefined;
}

/**
 * The factors that the options ask for.
 *
 * @example
 * const { q, r }: QrResult<"float64"> = ops.qr([[1, 2], [3, 4]]);
 */
export type QrResult<D extends DType = DType, Kind = "reduced", Pivoting = false, M extends Mode = "call"> = {
  r: Made<M, D>;
} & (Kind extends "r" ? unknown : { q: Made<M, D> }) &
  (Pivoting extends true ? { permutation: Made<M, "int32"> } : unknown);

type LstsqOut =
  | {
      readonly x: Output;
      readonly rank?: MaybeOutput | number;
      readonly rss?: MaybeOutput;
      readonly covariance?: MaybeOutput;
    }
  | undefined;

/**
 * The options of `lstsq`.
 *
 * @example
 * ops.lstsq(a, b, { covariance: true });
 */
export interface LstsqOptions<Out = LstsqOut, Covariance = boolean> extends OutOption<Out> {
  /**
   * Directions weaker than this share of the longest column count as zero. Without it, only columns that depend on
   * others lower the rank, whatever their units.
   */
  readonly rcond?: number | undefined;
  /** Adds `rss` and `covariance`. */
  readonly covariance?: Covariance | undefined;
}

/**
 * A solution, and the rank of the matrix.
 *
 * @example
 * const { x, rank } = ops.lstsq(a, b);
 */
export interface LstsqResult<D extends DType = DType, M extends Mode = "call", Rank = number | Tensor<"int32">> {
  x: Made<M, D>;
  /** A number for a plain call on one matrix; otherwise a tensor of the batch shape. */
  rank: M extends "plan" ? Made<M, "int32"> : Rank;
}

/**
 * What `covariance: true` adds to a fit, for each column of `b`.
 *
 * @example
 * const { rss, covariance }: FitStatistics = ops.lstsq(a, b, { covariance: true });
 */
export interface FitStatistics<D extends DType = DType, M extends Mode = "call"> {
  /** The residual sum of squares. */
  rss: Made<M, D extends "float64" | "complex128" ? "float64" : "float32">;
  /** rss / (m − n) · (aᴴa)⁻¹, whose diagonal has the squared standard errors. NaN unless rank = n < m. */
  covariance: Made<M, D extends "float16" | "bfloat16" ? "float32" : D>;
}

/** The type of an array says whether it is one matrix. That of a tensor does not, so its rank may be used as either. */
type RankOf<A> = A extends readonly (infer Row)[]
  ? Row extends readonly (readonly unknown[] | TypedArray)[]
    ? Tensor<"int32">
    : number
  : number & Tensor<"int32">;

type Inexact = FloatDType | ComplexDType;
/** Two dtypes promoted, or `Whole` if neither is a float. */
type Promoted<A extends DType, B extends DType, Whole> = A extends Inexact
  ? B extends Inexact
    ? A extends B
      ? A
      : Widest<A | B>
    : A
  : B extends Inexact
    ? B
    : Whole;
type Fitted<A, B> = Promoted<DTypeOf<A>, DTypeOf<B>, "float64">;

type Numbers = number | readonly Numbers[];
/** Plain numbers take the dtype of a tensor beside them. */
type Solved<A, B> = A extends Numbers
  ? FloatingOf<DTypeOf<B>>
  : B extends Numbers
    ? FloatingOf<DTypeOf<A>>
    : Promoted<DTypeOf<A>, DTypeOf<B>, "float64" extends FloatingOf<DTypeOf<A | B>> ? "float64" : "float32">;
type Widest<D> = [D & ComplexDType] extends [never]
  ? "float64" extends D
    ? "float64"
    : "float32"
  : [D & ("float64" | "complex128")] extends [never]
    ? "complex64"
    : "complex128";

export interface Linalg<M extends Mode> {
  /**
   * The QR factorisation of a matrix, or of each in a batch, with LAPACK's signs.
   *
   * @example
   * const { q, r } = ops.qr([[1, 2], [3, 4]]);
   */
  qr<X extends Input, Kind extends QrMode = "reduced", Pivoting extends boolean = false, Out extends QrOut = undefined>(
    a: X,
    options?: QrOptions<Kind, Pivoting, Out>,
  ): Returned<M, Out, QrResult<DTypeOf<X>, Kind, Pivoting, M>>;
  /**
   * The shortest `x` that brings `a x` closest to `b`, for a matrix of any shape and rank, or for each in a batch.
   *
   * @example
   * const { x, rank } = ops.lstsq([[1, 0], [1, 1], [1, 2]], [1, 3, 5]); // x is 1, 2
   */
  lstsq<A extends Input, B extends Input, Out extends LstsqOut = undefined, Covariance extends boolean = false>(
    a: A,
    b: B,
    options?: LstsqOptions<Out, Covariance>,
  ): Returned<
    M,
    Out,
    LstsqResult<Fitted<A, B>, M, RankOf<A>> & (Covariance extends true ? FitStatistics<Fitted<A, B>, M> : unknown)
  >;
  /**
   * The `x` with `a x = b`, for a square matrix or each in a batch, by LU with partial pivoting. A matrix that is
   * singular or not finite gives NaN throughout its own result.
   *
   * @example
   * const x = ops.solve([[2, 1], [1, 3]], [4, 7]); // 1, 2
   */
  solve<A extends Input, B extends Input, Out extends MaybeOutput = undefined>(
    a: A,
    b: B,
    options?: OutOption<Out>,
  ): Returned<M, Out, Made<M, Solved<A, B>>>;
  /**
   * The lower triangular `l` with `l lᴴ = a`, read from the lower triangle of a matrix or of each in a batch. A matrix
   * that is not positive definite gives NaN throughout its own result.
   *
   * @example
   * const l = ops.cholesky([[4, 2], [2, 10]]); // [[2, 0], [1, 3]]
   */
  cholesky<X extends Input, Out extends MaybeOutput = undefined>(
    a: X,
    options?: OutOption<Out>,
  ): Returned<M, Out, Made<M, FloatingOf<DTypeOf<X>>>>;
}

export const LINALG_HOOKS: HooksByName = {
  lstsq: { scalars: ["rank"] },
};
