// Codes with scales.
import type {
  Compressed,
  CompressedInput,
  Float8DType,
  FloatDType,
  Input,
  Made,
  MaybeOutput,
  Mode,
  OutOption,
  Output,
  PackedDType,
  Returned,
} from "../tensors/types.js";

/**
 * What `quantize` can give.
 *
 * @example
 * const dtype: QuantizedDType = "uint8";
 */
export type QuantizedDType = "int8" | "uint8" | "int32" | Float8DType | PackedDType;
type CompressedDType = Exclude<QuantizedDType, "int32">;

interface Blocks {
  /** Gives each block a scale: a length along `axis`, by default the last, or one for each axis. */
  readonly blockSize?: number | ArrayLike<number> | undefined;
}

export interface Scaling extends Blocks {
  /** One scale, one for each index of `axis`, or one for each block, with the rank of the tensor. */
  readonly scales: Input;
  /** As many as there are scales, or one for all. */
  readonly zeroPoints?: Input | undefined;
  /** Required when there is more than one scale and no `blockSize`. */
  readonly axis?: number | undefined;
}

type CalibrateOut = { readonly scales: Output; readonly zeroPoints?: Output | undefined } | undefined;
type CompressOut = (CalibrateOut & { readonly codes: Output }) | undefined;
/** An `out` comes back with the description that a fresh result has. */
type Described<Out, Fresh, Keys extends keyof Fresh> = Out extends undefined
  ? undefined
  : Omit<Out, Keys> & Pick<Fresh, Keys>;

/**
 * The options of `calibrate`.
 *
 * @example
 * ops.calibrate(w, { dtype: "uint8", axis: 0 });
 */
export interface CalibrateOptions<D = QuantizedDType, Out = CalibrateOut> extends Blocks, OutOption<Out> {
  /** The dtype to quantize to; int8 by default. */
  readonly dtype?: D | undefined;
  /** Gives a scale for each index of this axis, or for each block along it, instead of one for the tensor. */
  readonly axis?: number | undefined;
  /** Whether 0 maps to 0, so that there are no zero points. The default, but for uint8 and uint4. */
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
  blockSize?: number | number[];
}

/**
 * The options of `compress`.
 *
 * @example
 * ops.compress(w, { dtype: "float8_e4m3fn", blockSize: [128, 128] });
 */
export interface CompressOptions<D = CompressedDType, Out = CompressOut> extends OutOption<Out> {
  /** Of the codes: by default that of `out`, else int8. */
  readonly dtype?: D | undefined;
  /** A length along the last axis, or one for each axis. By default 32 for 4-bit codes, and else the whole row. */
  readonly blockSize?: Blocks["blockSize"];
  /** Whether to do without a zero point of each block's own. The default, but for uint8 and uint4. */
  readonly symmetric?: boolean | undefined;
  /** By default bfloat16 for 4-bit integers, float8_e8m0 for 4-bit floats, and else float32. */
  readonly scaleDType?: "float32" | "bfloat16" | "float16" | "float8_e8m0" | undefined;
}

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
  /** That of `q`, as a calibration has it. Bytes with no dtype of their own are read as this. */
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
  ): Returned<M, Described<Out, Calibration<D>, "dtype" | "axis" | "blockSize">, Calibration<D, M>>;
  /**
   * Finds a scale for each block of `x` and quantizes it, in one pass. `matmul` computes on the result.
   *
   * @example
   * const index = ops.compress(vectors, { dtype: "int4" });
   * const approximate = ops.dequantize(index);
   */
  compress<D extends CompressedDType = "int8", Out extends CompressOut = undefined>(
    x: Input,
    options?: CompressOptions<D, Out>,
  ): Returned<M, Described<Out, Compressed, "blockSize">, Compressed<D, M>>;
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
  /**
   * The way back from `compress`.
   *
   * @example
   * const back = ops.dequantize(ops.compress(w, { dtype: "int4" }), { to: "float16" });
   */
  dequantize<D extends FloatDType = "float32", Out extends MaybeOutput = undefined>(
    compressed: CompressedInput,
    options?: Pick<DequantizeOptions<D, Out>, "to" | "out">,
  ): Returned<M, Out, Made<M, D>>;
}
