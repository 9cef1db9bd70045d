import { axisFromFront, batch, type Operator } from "../operator.js";
import type { Layout } from "../tensors/operand.js";
import type {
  ComplexDType,
  DTypeOf,
  Float8DType,
  FloatDType,
  FloatingOf,
  Input,
  Made,
  MaybeOutput,
  Mode,
  OutOption,
  Returned,
} from "../tensors/types.js";

type MeanDType = FloatDType | Float8DType | ComplexDType;

/**
 * The options of `mean`.
 *
 * @example
 * ops.mean(x, { axis: [0, -1], keepDims: true });
 */
export interface MeanOptions<D = MeanDType, Out = MaybeOutput> extends OutOption<Out> {
  /** The axis or axes to average over; all by default. */
  readonly axis?: number | ArrayLike<number> | undefined;
  /** Whether those axes stay, with length 1. */
  readonly keepDims?: boolean | undefined;
  /** By default that of `out`, else that of `x`; integers give floats. */
  readonly dtype?: D | undefined;
}

export interface Mean<M extends Mode> {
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
}

export const mean: Operator = {
  name: "mean",
  arity: 1,
  options: ["axis", "keepDims", "dtype"],
  read(read, { axis, keepDims, dtype }, x) {
    const axes =
      axis == null ? [] : typeof axis === "object" ? read.integers(axis, "axis") : [read.integer(axis, "axis")];
    return {
      operands: [read.tensor(x, "x")],
      asked: read.dtype(dtype, "dtype"),
      parameters: [read.flag(keepDims, "keepDims"), ...axes],
    };
  },
  loop(layouts, [, ...axes]) {
    const x = layouts[0] as Layout;
    const kept = x.shape.length - axes.length;
    // The order in which columns are summed depends on how many there are.
    const isOfRows = axes.length > 0 && axes.every((axis) => axisFromFront(axis, x) >= kept);
    return batch(layouts, isOfRows ? kept : 0);
  },
};
