// Eigenvalues and singular values.
import type {
  DType,
  DTypeOf,
  FloatingOf,
  Input,
  Made,
  MaybeOutput,
  Mode,
  OutOption,
  Output,
  Returned,
} from "../tensors/types.js";

/**
 * What `eigh` computes.
 *
 * @example
 * const mode: EighMode = "values";
 */
export type EighMode = "vectors" | "values";

type EighOut = { readonly values: Output; readonly vectors?: MaybeOutput } | undefined;

/**
 * The options of `eigh`.
 *
 * @example
 * ops.eigh(a, { mode: "values" });
 */
export interface EighOptions<Kind = EighMode, Out = EighOut> extends OutOption<Out> {
  /** `vectors` (the default), or `values` for the same values alone, which is quicker. */
  readonly mode?: Kind | undefined;
}

/**
 * Ascending `values`, and `vectors` with one column for each.
 *
 * @example
 * const { values, vectors }: EighResult<"float64"> = ops.eigh([[2, 1], [1, 2]]);
 */
export type EighResult<D extends DType = DType, Kind = "vectors", M extends Mode = "call"> = {
  values: Made<M, D>;
} & (Kind extends "values" ? unknown : { vectors: Made<M, D> });

/**
 * What `svd` computes.
 *
 * @example
 * const mode: SvdMode = "complete";
 */
export type SvdMode = "reduced" | "complete" | "values";

type SvdOut = { readonly u?: MaybeOutput; readonly s: Output; readonly vh?: MaybeOutput } | undefined;

/**
 * The options of `svd`.
 *
 * @example
 * ops.svd(a, { mode: "values" });
 */
export interface SvdOptions<Kind = SvdMode, Out = SvdOut> extends OutOption<Out> {
  /** `reduced` (the default), `complete` for a square `u` and `vh`, or `values` for `s` alone. */
  readonly mode?: Kind | undefined;
}

/**
 * Descending singular values `s`, with a column of `u` and a row of `vh` for each.
 *
 * @example
 * const { u, s, vh }: SvdResult<"float64"> = ops.svd([[3, 0], [4, 5]]);
 */
export type SvdResult<D extends DType = DType, Kind = "reduced", M extends Mode = "call"> = {
  s: Made<M, D>;
} & (Kind extends "values" ? unknown : { u: Made<M, D>; vh: Made<M, D> });

export interface Spectral<M extends Mode> {
  /**
   * The eigenvalues and eigenvectors of a real symmetric matrix, or of each in a batch. Only the lower triangle is read.
   *
   * @example
   * const { values, vectors } = ops.eigh([[2, 1], [1, 2]]); // the values are 1, 3
   */
  eigh<X extends Input, Kind extends EighMode = "vectors", Out extends EighOut = undefined>(
    a: X,
    options?: EighOptions<Kind, Out>,
  ): Returned<M, Out, EighResult<FloatingOf<DTypeOf<X>>, Kind, M>>;
  /**
   * The singular value decomposition `a = u diag(s) vh` of a real matrix, or of each in a batch.
   *
   * @example
   * const { u, s, vh } = ops.svd([[0, -4], [3, 0]]); // s is 4, 3
   */
  svd<X extends Input, Kind extends SvdMode = "reduced", Out extends SvdOut = undefined>(
    a: X,
    options?: SvdOptions<Kind, Out>,
  ): Returned<M, Out, SvdResult<FloatingOf<DTypeOf<X>>, Kind, M>>;
}
