export { type LoadOptions, load } from "./load.js";
export type { CalibrateOptions, Calibration } from "./operators/calibrate.js";
export type { DequantizeOptions } from "./operators/dequantize.js";
export type { LstsqOptions, LstsqResult } from "./operators/lstsq.js";
export type { MeanOptions } from "./operators/mean.js";
export type { QrMode, QrOptions, QrResult } from "./operators/qr.js";
export type { QuantizedDType, QuantizeOptions } from "./operators/quantize.js";
export type { SqrtOptions } from "./operators/sqrt.js";
export type { Ops } from "./ops.js";
export { OpError, type Status } from "./tensors/errors.js";
export type {
  ComplexDType,
  DataOf,
  DType,
  DTypeOf,
  Float8DType,
  FloatDType,
  Info,
  Input,
  NestedArray,
  Output,
  Plan,
  Resident,
  ScalarOf,
  Tensor,
  TensorView,
  TypedArray,
  ViewLayout,
} from "./tensors/types.js";
