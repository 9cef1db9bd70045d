import { NONE } from "../backend/runtime.js";
import type { Operator } from "../operator.js";
import type { FloatDType, Input, Made, MaybeOutput, Mode, OutOption, Returned } from "../tensors/types.js";
import type { QuantizedDType } from "./quantize.js";
import { readScaled, type Scaling, scaledLoop } from "./scaling.js";

/**
 * The options of `dequantize`.
 *
 * @example
 * ops.dequantize(q, { scales: 0.05, to: "float16" });
 */
export interface DequantizeOptions<D = FloatDType, Out = MaybeOutput> extends Scaling, OutOption<Out> {
  /** The result's dtype: by default that of `out`, else float32. */
  readonly to?: D | undefined;
  /** If present, as it is in a calibration, it must be the dtype of `q`. */
  readonly dtype?: QuantizedDType | undefined;
}

export interface Dequantize<M extends Mode> {
  /**
   * `(q - zeroPoint) * scale`: the way back from `quantize`.
   *
   * @example
   * const back = ops.dequantize(ops.quantize(w, params), params);
   */
  dequantize<D extends FloatDType = "float32", Out extends MaybeOutput = undefined>(
    q: Input,
    options: DequantizeOptions<D, Out>,
  ): Returned<M, Out, Made<M, D>>;
}

export const dequantize: Operator = {
  name: "dequantize",
  arity: 1,
  options: ["scales", "zeroPoints", "axis", "to", "dtype"],
  read: (read, options, q) => ({
    operands: readScaled(read, q, "q", options),
    asked: read.dtype(options.to, "to"),
    parameters: [read.integer(options.axis, "axis"), read.dtype(options.dtype, "dtype")?.code ?? NONE],
  }),
  loop: scaledLoop,
};
