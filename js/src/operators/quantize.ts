import type { Operator } from "../operator.js";
import type { Float8DType, Input, Made, MaybeOutput, Mode, OutOption, Returned } from "../tensors/types.js";
import { readScaled, type Scaling, scaledLoop } from "./scaling.js";

/**
 * What `quantize` can give.
 *
 * @example
 * const dtype: QuantizedDType = "uint8";
 */
export type QuantizedDType = "int8" | "uint8" | "int32" | Float8DType;

/**
 * The options of `quantize`.
 *
 * @example
 * ops.quantize(x, { scales: [0.1, 0.2], zeroPoints: [128, 0], axis: 0, dtype: "uint8" });
 */
export interface QuantizeOptions<D = QuantizedDType, Out = MaybeOutput> extends Scaling, OutOption<Out> {
  /** By default that of `out`, else int8. */
  readonly dtype?: D | undefined;
}

export interface Quantize<M extends Mode> {
  /**
   * `x / scale + zeroPoint`, rounded and saturated to `dtype`.
   *
   * @example
   * ops.quantize([0.1, -0.25, 100], { scales: 0.05 }).data; // 2, -5, 127
   */
  quantize<D extends QuantizedDType = "int8", Out extends MaybeOutput = undefined>(
    x: Input,
    options: QuantizeOptions<D, Out>,
  ): Returned<M, Out, Made<M, D>>;
}

export const quantize: Operator = {
  name: "quantize",
  arity: 1,
  options: ["scales", "zeroPoints", "dtype", "axis"],
  read: (read, options, x) => ({
    operands: readScaled(read, x, "x", options),
    asked: read.dtype(options.dtype, "dtype"),
    parameters: [read.integer(options.axis, "axis")],
  }),
  loop: scaledLoop,
};
