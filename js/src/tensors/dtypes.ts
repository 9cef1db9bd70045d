/** A typed array over an unshared buffer, in words that TypeScript before 5.7 knows too. */
type Owned<T extends { slice(): unknown }> = ReturnType<T["slice"]>;

/**
 * The typed array that holds each dtype. Half and 8-bit floats are bits; complex numbers are interleaved; 4-bit
 * and 1-bit codes are packed, with each row starting on a byte.
 *
 * @example
 * const bits: DataOf["float16"] = new Uint16Array(4);
 */
export interface DataOf {
  float32: Owned<Float32Array>;
  float64: Owned<Float64Array>;
  float16: Owned<Uint16Array>;
  bfloat16: Owned<Uint16Array>;
  int8: Owned<Int8Array>;
  int16: Owned<Int16Array>;
  int32: Owned<Int32Array>;
  int64: Owned<BigInt64Array>;
  uint8: Owned<Uint8Array>;
  uint16: Owned<Uint16Array>;
  uint32: Owned<Uint32Array>;
  uint64: Owned<BigUint64Array>;
  bool: Owned<Uint8Array>;
  complex64: Owned<Float32Array>;
  complex128: Owned<Float64Array>;
  float8_e4m3fn: Owned<Uint8Array>;
  float8_e5m2: Owned<Uint8Array>;
  hifloat8: Owned<Uint8Array>;
  float8_e8m0: Owned<Uint8Array>;
  int4: Owned<Uint8Array>;
  uint4: Owned<Uint8Array>;
  float4_e2m1: Owned<Uint8Array>;
  bit: Owned<Uint8Array>;
}

/**
 * The name of an element type.
 *
 * @example
 * const dtype: DType = "float32";
 */
export type DType = keyof DataOf;
/**
 * The 8-bit floats.
 *
 * @example
 * const dtype: Float8DType = "float8_e4m3fn";
 */
export type Float8DType = "float8_e4m3fn" | "float8_e5m2" | "hifloat8";
/**
 * The real floats of 16 bits or more.
 *
 * @example
 * const dtype: FloatDType = "bfloat16";
 */
export type FloatDType = "float16" | "bfloat16" | "float32" | "float64";
/**
 * The complex dtypes.
 *
 * @example
 * const dtype: ComplexDType = "complex64";
 */
export type ComplexDType = "complex64" | "complex128";

/**
 * The dtypes whose codes share bytes.
 *
 * @example
 * const dtype: PackedDType = "int4";
 */
export type PackedDType = "int4" | "uint4" | "float4_e2m1" | "bit";

/** What every typed array has in common, whatever its items are. */
export interface Data extends ArrayBufferView {
  readonly length: number;
  readonly [Symbol.toStringTag]: string;
  [index: number]: number | bigint;
  set(items: ArrayLike<number | bigint>, offset?: number): void;
  subarray(begin: number, end: number): Data;
}

export interface DataConstructor {
  readonly name: string;
  readonly BYTES_PER_ELEMENT: number;
  new (source: number | ArrayLike<unknown>): Data;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Data;
}

export interface ElementType {
  readonly name: DType;
  /** The value of `aclDataType`. */
  readonly code: number;
  readonly array: DataConstructor;
  /** Array items and bytes per element: fractions, for a packed dtype. */
  readonly parts: number;
  readonly bytes: number;
  readonly bits: number;
}

function element(name: DType, code: number, array: unknown, parts = 1): ElementType {
  const typed = array as DataConstructor;
  const bytes = typed.BYTES_PER_ELEMENT * parts;
  return { name, code, array: typed, parts, bytes, bits: 8 * bytes };
}

export const FLOAT32 = element("float32", 0, Float32Array);
export const FLOAT64 = element("float64", 11, Float64Array);
export const FLOAT16 = element("float16", 1, Uint16Array);
export const INT8 = element("int8", 2, Int8Array);
export const INT32 = element("int32", 3, Int32Array);
export const UINT8 = element("uint8", 4, Uint8Array);
export const INT64 = element("int64", 9, BigInt64Array);
export const UINT64 = element("uint64", 10, BigUint64Array);
export const COMPLEX128 = element("complex128", 17, Float64Array, 2);
export const BOOL = element("bool", 12, Uint8Array);

/** The dtypes that a typed array holds when nothing says otherwise. */
const NATURAL = [
  FLOAT32,
  FLOAT64,
  INT8,
  element("int16", 6, Int16Array),
  INT32,
  INT64,
  UINT8,
  element("uint16", 7, Uint16Array),
  element("uint32", 8, Uint32Array),
  UINT64,
];

/** The floats that JavaScript can only hold as bits. */
export const ENCODED = [
  FLOAT16,
  element("bfloat16", 27, Uint16Array),
  element("float8_e4m3fn", 36, Uint8Array),
  element("float8_e5m2", 35, Uint8Array),
  element("hifloat8", 34, Uint8Array),
  element("float8_e8m0", 37, Uint8Array),
];

const ALL = [
  ...NATURAL,
  ...ENCODED,
  BOOL,
  element("complex64", 16, Float32Array, 2),
  COMPLEX128,
  element("int4", 29, Uint8Array, 1 / 2),
  element("uint4", 63, Uint8Array, 1 / 2),
  element("float4_e2m1", 40, Uint8Array, 1 / 2),
  element("bit", 30, Uint8Array, 1 / 8),
];

export const BY_NAME = new Map<unknown, ElementType>(ALL.map((type) => [type.name, type]));
export const BY_CODE = new Map<unknown, ElementType>(ALL.map((type) => [type.code, type]));

const BY_TAG = new Map<unknown, ElementType>(NATURAL.map((type) => [type.array.name, type]))
  .set("Uint8ClampedArray", UINT8)
  .set("Float16Array", FLOAT16);

/** The dtype of a typed array of any realm, or undefined for any other value. */
export function naturalType(value: unknown): ElementType | undefined {
  return ArrayBuffer.isView(value) ? BY_TAG.get((value as Data)[Symbol.toStringTag]) : undefined;
}

/** Whether an array whose natural dtype is `natural` can hold `type`. A Float16Array holds nothing else. */
export function holds(natural: ElementType, type: ElementType): boolean {
  return natural === type || (natural !== FLOAT16 && natural.array === type.array);
}

/** Whether a dtype is a float or complex. */
export function isFloating({ name }: ElementType): boolean {
  return /float|complex/.test(name);
}
