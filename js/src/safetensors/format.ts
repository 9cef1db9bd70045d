// What the reader and the writer agree on. docs/quantization.md describes it, and stored files depend on it.
import type { DType, ElementType } from "../tensors/dtypes.js";
import { countOf, type Dims, sameNumbers } from "../tensors/operand.js";

/** A file starts with the length of its JSON header. */
export const LENGTH_BYTES = 8;
/** The format's own limit. */
export const MAX_HEADER_BYTES = 100_000_000;
export const METADATA_KEY = "__metadata__";
/** The entry of the metadata that holds a Description. */
export const DESCRIPTION_KEY = "laneops";
export const VERSION = 1;

export const FORMAT_NAMES: Partial<Record<DType, string>> = {
  bool: "BOOL",
  int8: "I8",
  int16: "I16",
  int32: "I32",
  int64: "I64",
  uint8: "U8",
  uint16: "U16",
  uint32: "U32",
  uint64: "U64",
  float16: "F16",
  bfloat16: "BF16",
  float32: "F32",
  float64: "F64",
  complex64: "C64",
  float8_e4m3fn: "F8_E4M3",
  float8_e5m2: "F8_E5M2",
  float8_e8m0: "F8_E8M0",
  float4_e2m1: "F4",
};

/** What the format itself cannot say. */
export interface Description {
  version: number;
  /** The true dtype and shape of what is stored as U8. */
  tensors: Record<string, { dtype: DType; shape: Dims }>;
  compressed: Record<string, { blockSize: number | Dims; zeroPoints: boolean }>;
}

/** Whether rows end on a byte without padding, which the format has no place for. */
export function hasWholeBytes(type: ElementType, shape: Dims): boolean {
  return ((shape.at(-1) ?? 1) * type.bits) % 8 === 0;
}

/** The shape of the same data as bytes. */
export function byteShape(type: ElementType, shape: Dims): number[] {
  return [...shape.slice(0, -1), Math.ceil(((shape.at(-1) ?? 1) * type.bits) / 8)];
}

export function byteCount(type: ElementType, shape: Dims): number {
  return shape.includes(0) ? 0 : countOf(byteShape(type, shape));
}

type Shaped = { readonly shape: Dims };

/** Why the parts of a compressed tensor do not fit together, if they do not. */
export function blockFault(blockSize: unknown, codes: Shaped, scales: Shaped, zeroPoints?: Shaped): string | undefined {
  const { shape } = codes;
  const blocks = Array.isArray(blockSize)
    ? blockSize
    : shape.map((_, axis) => (axis < shape.length - 1 ? 1 : blockSize));
  if (blocks.length !== shape.length || !blocks.every((size) => Number.isSafeInteger(size) && size > 0)) {
    return `has a blockSize that is not a positive integer, or one for each of its ${shape.length} axes`;
  }
  const needed = shape.map((extent, axis) => Math.ceil(extent / blocks[axis]));
  if (!sameNumbers(scales.shape, needed)) return `has scales of shape [${scales.shape}]; expected [${needed}]`;
  if (zeroPoints && countOf(zeroPoints.shape) !== 1 && !sameNumbers(zeroPoints.shape, needed)) {
    return `has zeroPoints of shape [${zeroPoints.shape}]; expected [${needed}], or just one`;
  }
  return undefined;
}
