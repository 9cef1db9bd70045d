// How each dtype is stored and rounded, independently of laneops.

export const STORAGE = {
  float16: Uint16Array,
  bfloat16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
  complex64: Float32Array,
  complex128: Float64Array,
  float8_e4m3fn: Uint8Array,
  float8_e5m2: Uint8Array,
  hifloat8: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  bool: Uint8Array,
  int4: Uint8Array,
  uint4: Uint8Array,
  float4_e2m1: Uint8Array,
  float8_e8m0: Uint8Array,
  bit: Uint8Array,
};

const PACKED_BITS: Partial<Record<DType, number>> = { int4: 4, uint4: 4, float4_e2m1: 4, bit: 1 };

export type DType = keyof typeof STORAGE;
export type Data = InstanceType<(typeof STORAGE)[DType]>;
/** Peers are given no 64-bit integers. */
export type NumberData = Exclude<Data, BigInt64Array | BigUint64Array>;

export const isPacked = (dtype: DType): boolean => dtype in PACKED_BITS;
export const isHalf = (dtype: DType): boolean => dtype === "float16" || dtype === "bfloat16";
export const isComplex = (dtype: DType): boolean => dtype.startsWith("complex");
export const isInteger = (dtype: DType): boolean => dtype.includes("int");
/** Array entries per element. */
export const partsOf = (dtype: DType): number => (isComplex(dtype) ? 2 : 1);
export const sizeOf = (dtype: DType): number =>
  STORAGE[dtype].BYTES_PER_ELEMENT * partsOf(dtype) * ((PACKED_BITS[dtype] ?? 8) / 8);

/** The floats that travel as bits, HiFloat8 aside. */
export const BIT_FIELDS: Partial<Record<DType, { exponent: number; mantissa: number }>> = {
  float16: { exponent: 5, mantissa: 10 },
  bfloat16: { exponent: 8, mantissa: 7 },
  float8_e4m3fn: { exponent: 4, mantissa: 3 },
  float8_e5m2: { exponent: 5, mantissa: 2 },
};

/** Where quantize saturates. */
export function rangeOf(dtype: DType): [number, number] {
  const largest = codebookOf(dtype)?.largest;
  if (largest) return [-largest, largest];
  const codes = 2 ** (8 * sizeOf(dtype));
  return dtype.startsWith("u") ? [0, codes - 1] : [-codes / 2, codes / 2 - 1];
}

function hiFloat8Magnitude(code: number): number {
  if (code === 0x6f) return Infinity;
  if (code < 8) return code && 2 ** (code - 23);
  // A prefix says how many bits the exponent takes; the mantissa has the rest.
  const exponentBits = code >= 32 ? (code >> 5) + 1 : code >> 4;
  const mantissaBits = Math.min(3, 5 - exponentBits);
  const field = (code >> mantissaBits) % 2 ** exponentBits;
  const half = 2 ** (exponentBits - 1);
  const exponent = exponentBits && (field >= half ? -field : half + field);
  return 2 ** exponent * (1 + (code % 2 ** mantissaBits) / 2 ** mantissaBits);
}

function magnitudeOf(dtype: DType, code: number): number {
  const fields = BIT_FIELDS[dtype];
  if (!fields) return hiFloat8Magnitude(code);
  const top = 2 ** fields.exponent - 1;
  const one = 2 ** fields.mantissa;
  const exponent = code >> fields.mantissa;
  const mantissa = code % one;
  if (exponent === top && (dtype !== "float8_e4m3fn" || mantissa === one - 1)) return mantissa ? NaN : Infinity;
  return ((exponent ? one + mantissa : mantissa) / one) * 2 ** (Math.max(exponent, 1) - (top >> 1));
}

/** Every value of a float that travels as bits. */
class Codebook {
  readonly values: Float32Array;
  readonly largest: number;
  readonly #sign: number;
  readonly #ascending: number[];

  constructor(dtype: DType) {
    const sign = 2 ** (8 * sizeOf(dtype) - 1);
    const magnitudes = Array.from({ length: sign }, (_, code) => magnitudeOf(dtype, code));
    this.values = Float32Array.from([...magnitudes, ...magnitudes.map((magnitude) => -magnitude)]);
    this.#sign = sign;
    this.#ascending = [...magnitudes.keys()]
      .filter((code) => Number.isFinite(magnitudes[code]))
      .sort((a, b) => magnitudes[a] - magnitudes[b]);
    this.largest = this.values[this.nearest(Infinity)];
  }

  /** The code of the nearest finite value, with ties away from zero. */
  nearest(value: number): number {
    const codes = this.#ascending;
    let low = 0;
    for (let high = codes.length - 1; low < high; ) {
      const middle = (low + high) >> 1;
      if (2 * Math.abs(value) < this.values[codes[middle]] + this.values[codes[middle + 1]]) high = middle;
      else low = middle + 1;
    }
    return codes[low] + (value < 0 && low > 0 ? this.#sign : 0);
  }
}

const codebooks = new Map<DType, Codebook>();

export function codebookOf(dtype: DType): Codebook | undefined {
  if (!codebooks.has(dtype) && (BIT_FIELDS[dtype] || dtype === "hifloat8")) codebooks.set(dtype, new Codebook(dtype));
  return codebooks.get(dtype);
}

export function decode(entry: number | bigint, dtype: DType): number {
  return codebookOf(dtype)?.values[Number(entry)] ?? Number(entry);
}
