/** The typed array that holds each dtype. Half and 8-bit floats are bits; complex numbers are interleaved. */
export interface DataOf {
  float32: Float32Array<ArrayBuffer>;
  float64: Float64Array<ArrayBuffer>;
  float16: Uint16Array<ArrayBuffer>;
  bfloat16: Uint16Array<ArrayBuffer>;
  int8: Int8Array<ArrayBuffer>;
  int16: Int16Array<ArrayBuffer>;
  int32: Int32Array<ArrayBuffer>;
  int64: BigInt64Array<ArrayBuffer>;
  uint8: Uint8Array<ArrayBuffer>;
  uint16: Uint16Array<ArrayBuffer>;
  uint32: Uint32Array<ArrayBuffer>;
  uint64: BigUint64Array<ArrayBuffer>;
  bool: Uint8Array<ArrayBuffer>;
  complex64: Float32Array<ArrayBuffer>;
  complex128: Float64Array<ArrayBuffer>;
  float8_e4m3fn: Uint8Array<ArrayBuffer>;
  float8_e5m2: Uint8Array<ArrayBuffer>;
  hifloat8: Uint8Array<ArrayBuffer>;
}

/** The name of an element type, such as `"float32"`. */
export type DType = keyof DataOf;
export type Float8DType = "float8_e4m3fn" | "float8_e5m2" | "hifloat8";
export type FloatDType = "float16" | "bfloat16" | "float32" | "float64";
export type ComplexDType = "complex64" | "complex128";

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
  /** Array items per element. */
  readonly parts: number;
  readonly bytes: number;
}

function element(name: DType, code: number, array: unknown, parts = 1): ElementType {
  const typed = array as DataConstructor;
  return { name, code, array: typed, parts, bytes: typed.BYTES_PER_ELEMENT * parts };
}

export const FLOAT32 = element("float32", 0, Float32Array);
export const FLOAT64 = element("float64", 11, Float64Array);
export const FLOAT16 = element("float16", 1, Uint16Array);
export const INT8 = element("int8", 2, Int8Array);
export const INT32 = element("int32", 3, Int32Array);
export const UINT8 = element("uint8", 4, Uint8Array);
export const BOOL = element("bool", 12, Uint8Array);

/** The dtypes that a typed array holds when nothing says otherwise. */
const NATURAL = [
  FLOAT32,
  FLOAT64,
  INT8,
  element("int16", 6, Int16Array),
  INT32,
  element("int64", 9, BigInt64Array),
  UINT8,
  element("uint16", 7, Uint16Array),
  element("uint32", 8, Uint32Array),
  element("uint64", 10, BigUint64Array),
];

/** The floats that JavaScript can only hold as bits. */
export const ENCODED = [
  FLOAT16,
  element("bfloat16", 27, Uint16Array),
  element("float8_e4m3fn", 36, Uint8Array),
  element("float8_e5m2", 35, Uint8Array),
  element("hifloat8", 34, Uint8Array),
];

const ALL = [
  ...NATURAL,
  ...ENCODED,
  BOOL,
  element("complex64", 16, Float32Array, 2),
  element("complex128", 17, Float64Array, 2),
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
