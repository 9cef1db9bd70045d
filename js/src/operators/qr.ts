import { batch, type Operator } from "../operator.js";
import type { DType, DTypeOf, Input, Made, MaybeOutput, Mode, OutOption, Output, Returned } from "../tensors/types.js";

const MODES = ["reduced", "complete", "r"] as const;
/**
 * Which factors `qr` computes.
 *
 * @example
 * const mode: QrMode = "complete";
 */
export type QrMode = (typeof MODES)[number];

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

export interface Qr<M extends Mode> {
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
}

export const qr: Operator = {
  name: "qr",
  arity: 1,
  options: ["mode", "positive", "pivoting"],
  outputs: ["q", "r", "permutation"],
  read(read, { mode, positive, pivoting }, a) {
    const code = mode == null ? 0 : MODES.indexOf(mode as QrMode);
    if (code < 0) read.expected("mode", mode, `one of ${MODES.join(", ")}`);
    return {
      operands: [read.tensor(a, "a")],
      asked: undefined,
      parameters: [code, read.flag(positive, "positive"), read.flag(pivoting, "pivoting")],
    };
  },
  loop: (layouts) => batch(layouts, -2),
  finish(result, parameters) {
    if (MODES[parameters[0] as number] === "r") delete result.q;
  },
};
