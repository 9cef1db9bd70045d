// Codes with scales.
import { asIntegers, converted, type Hooks, type HooksByName } from "../arguments/hooks.js";
import { FLOAT32 } from "../tensors/dtypes.js";
import { type Operand, viewOf } from "../tensors/operand.js";
import type {
  Float8DType,
  FloatDType,
  Input,
  Made,
  MaybeOutput,
  Mode,
  OutOption,
  Output,
  Returned,
  Tensor,
} from "../tensors/types.js";

export interface Scaling {
  /** One scale, or one for each index of `axis`. */
  readonly scales: Input;
  /** As many as there are scales. */
  readonly zeroPoints?: Input | undefined;
  /** Required when there is more than one scale. */
  readonly axis?: number | undefined;
}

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

/** JSON would turn a typed array into an object. Plain numbers are read back as the same float32 and int32. */
function toJSON(this: Calibration): object {
  const numbers = (tensor?: Tensor<"float32" | "int32">) => (tensor?.data ? Array.from(tensor.data) : tensor);
  return { ...this, scales: numbers(this.scales), zeroPoints: numbers(this.zeroPoints) };
}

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

export interface Quantization<M extends Mode> {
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

/** A lone number is a list of one. */
const asList = (numbers: Operand) => (numbers.shape.length === 0 ? viewOf(numbers, [1], undefined, 0) : numbers);

const numbers: Hooks["numbers"] = {
  scales: (scales) => asList(converted(scales, FLOAT32)),
  zeroPoints: (zeroPoints) => asList(asIntegers(zeroPoints)),
};

export const QUANTIZATION_HOOKS: HooksByName = {
  quantize: { numbers, saturates: true },
  dequantize: { numbers },
  calibrate: {
    describes: ["dtype", "axis"],
    finish(result, { options, isPlan }) {
      result.dtype = options.dtype ?? "int8";
      result.axis = options.axis == null ? undefined : Number(options.axis);
      if (!isPlan && options.out == null) Object.defineProperty(result, "toJSON", { value: toJSON });
    },
  },
};
