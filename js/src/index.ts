export type { Compiled } from "./compile/types.js";
export { type LoadOptions, load } from "./load.js";
export type { BinaryOptions, ClampOptions } from "./operators/binary.js";
export type { FitStatistics, LstsqOptions, LstsqResult, QrMode, QrOptions, QrResult } from "./operators/linalg.js";
export type { ConcatOptions, TakeOptions } from "./operators/movement.js";
export type { MatmulOptions } from "./operators/products.js";
export type { Promoted } from "./operators/promotion.js";
export type {
  CalibrateOptions,
  Calibration,
  CompressOptions,
  DequantizeOptions,
  QuantizedDType,
  QuantizeOptions,
} from "./operators/quantization.js";
export type {
  ArgOptions,
  LayerNormOptions,
  MeanOptions,
  ReduceOptions,
  RmsNormOptions,
  RowOptions,
  TopKOptions,
  TopKResult,
  VarianceOptions,
} from "./operators/reduction.js";
export type { EighMode, EighOptions, EighResult, SvdMode, SvdOptions, SvdResult } from "./operators/spectral.js";
export type { GeluOptions, SqrtOptions, UnaryOptions } from "./operators/unary.js";
export type { SliceOptions, View } from "./operators/views.js";
export type { Ops } from "./ops.js";
export { fromSafetensors, type Safetensors } from "./safetensors/read.js";
export { toSafetensors } from "./safetensors/write.js";
export { OpError, type Status } from "./tensors/errors.js";
export type {
  ComplexDType,
  Compressed,
  CompressedInput,
  DataOf,
  DType,
  DTypeOf,
  Float8DType,
  FloatDType,
  Info,
  Input,
  NestedArray,
  Output,
  PackedDType,
  Plan,
  Resident,
  ScalarOf,
  Tensor,
  TensorView,
  TypedArray,
  ViewLayout,
} from "./tensors/types.js";
