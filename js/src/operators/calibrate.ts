import { axisFromFront, type Operator } from "../operator.js";
import { BY_CODE, INT8 } from "../tensors/dtypes.js";
import type { Layout } from "../tensors/operand.js";
import type { Input, Made, Mode, OutOption, Output, Returned, Tensor } from "../tensors/types.js";
import type { QuantizedDType } from "./quantize.js";

type CalibrateOut = { readonly scales: Output; readonly zeroPoints?: Output | undefined } | undefined;

/**
 * The options of `calibrate`.
 *
 * @example
 * ops.calibrate(w, { dtype: "uint8", axis: 0 });
 */
export interface CalibrateOptions<D = QuantizedDType, Out = CalibrateOut> extends OutOption<Out> {
  /** The dtype to quantize to; int8 by default. */
  readonly dtype?: D | undefined;
  /** Gives a scale for each index of this axis, instead of one for the tensor. */
  readonly axis?: number | undefined;
  /** Whether 0 maps to 0, so that there are no zero points. The default, but for uint8. */
  readonly symmetric?: boolean | undefined;
}

/**
 * The options of `quantize` and `dequantize`. Those of a plain call survive JSON exactly.
 *
 * @example
 * ops.dequantize(q, JSON.parse(JSON.stringify(params)));
 */
export interface Calibration<D extends QuantizedDType = QuantizedDType, M extends Mode = "call"> {
  scales: Made<M, "float32">;
  zeroPoints?: Made<M, "int32">;
  dtype: D;
  axis: number | undefined;
}

export interface Calibrate<M extends Mode> {
  /**
   * The scales and zero points that spread the finite values of `x` over the codes of `dtype`.
   *
   * @example
   * const params = ops.calibrate(w, { dtype: "int8", axis: 0 });
   * const packed = ops.quantize(w, params);
   */
  calibrate<D extends QuantizedDType = "int8", Out extends CalibrateOut = undefined>(
    x: Input,
    options?: CalibrateOptions<D, Out>,
  ): Returned<M, Out, Calibration<D, M>>;
}

/** JSON would turn a typed array into an object. Plain numbers are read back as the same float32 and int32. */
function toJSON(this: Calibration): object {
  const numbers = (tensor?: Tensor<"float32" | "int32">) => (tensor?.data ? Array.from(tensor.data) : tensor);
  return { ...this, scales: numbers(this.scales), zeroPoints: numbers(this.zeroPoints) };
}

export const calibrate: Operator = {
  name: "calibrate",
  arity: 1,
  options: ["dtype", "axis", "symmetric"],
  outputs: ["scales", "zeroPoints"],
  optional: ["dtype", "axis"],
  read: (read, { dtype, axis, symmetric }, x) => ({
    operands: [read.tensor(x, "x")],
    asked: undefined,
    parameters: [
      (read.dtype(dtype, "dtype") ?? INT8).code,
      read.integer(axis, "axis"),
      read.flag(symmetric, "symmetric"),
    ],
  }),
  loop(layouts, [, axis]) {
    const x = layouts[0] as Layout;
    return { shape: axisFromFront(axis as number, x) === 0 ? x.shape.slice(0, 1) : [] };
  },
  finish(result, [code, axis], isPlan) {
    result.dtype = BY_CODE.get(code)?.name;
    result.axis = Number.isNaN(axis) ? undefined : axis;
    if (!isPlan) Object.defineProperty(result, "toJSON", { value: toJSON });
  },
};
