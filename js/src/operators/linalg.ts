// Solvers and decompositions.
import type { HooksByName } from "../arguments/hooks.js";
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
  lstsq<A extends Input, B extends Input, Out extends LstsqOut = undefined>(
    a: A,
    b: B,
    options?: LstsqOptions<Out>,
  ): Returned<M, Out, LstsqResult<Promoted<DTypeOf<A>, DTypeOf<B>>, M>>;
}

export const LINALG_HOOKS: HooksByName = {
  lstsq: { scalars: ["rank"] },
};
