/// <reference lib="esnext.disposable" preserve="true" />
// The public types of tensors, plans and results.
import type { ComplexDType, DataOf, DType, FloatDType } from "./dtypes.js";

export type { ComplexDType, DataOf, DType, Float8DType, FloatDType, PackedDType } from "./dtypes.js";

/**
 * A result: contiguous, owned by JavaScript, with nothing to free.
 *
 * @example
 * const { data, shape, dtype } = ops.sqrt([1, 4, 9]); // Float64Array, [3], "float64"
 */
export interface Tensor<D extends DType = DType> {
  data: DataOf[D];
  shape: number[];
  dtype: D;
}

interface DTypeOfTag {
  Float16Array: "float16";
  Float32Array: "float32";
  Float64Array: "float64";
  Int8Array: "int8";
  Int16Array: "int16";
  Int32Array: "int32";
  BigInt64Array: "int64";
  Uint8Array: "uint8";
  Uint8ClampedArray: "uint8";
  Uint16Array: "uint16";
  Uint32Array: "uint32";
  BigUint64Array: "uint64";
}

/**
 * Any typed array, `Buffer` and `Float16Array` included.
 *
 * @example
 * const data: TypedArray = new Float32Array(4);
 */
export interface TypedArray extends ArrayBufferView {
  readonly [Symbol.toStringTag]: keyof DTypeOfTag;
}

/**
 * Where a tensor's elements lie. Strides and offset count elements; strides may be zero or negative.
 *
 * @example
 * const transposed = { shape: [3, 2], strides: [1, 3] };
 */
export interface ViewLayout {
  readonly shape: ArrayLike<number>;
  readonly strides?: ArrayLike<number> | undefined;
  readonly offset?: number | undefined;
}

/**
 * A view of an array. Plain numbers are values, whatever the dtype; a typed array holds half and 8-bit floats as bits.
 *
 * @example
 * ops.sqrt({ data: bits, shape: [2, 3], dtype: "bfloat16" });
 */
export interface TensorView<Data = TypedArray | readonly (number | bigint | boolean)[]> extends ViewLayout {
  readonly data: Data;
  readonly dtype?: DType | undefined;
}

/** A tensor of ONNX Runtime, Transformers.js, TensorFlow.js, jax-js or numpy-ts, an `ndarray`, or an `ImageData`. */
export type ForeignTensor =
  | { readonly shape: readonly number[]; dataSync(): unknown }
  | { readonly data: unknown; readonly shape: readonly number[]; readonly storage: { readonly offset: number } }
  | { readonly data: unknown; readonly dims: readonly number[]; readonly type: string }
  | { readonly data: unknown; readonly shape: readonly number[]; readonly stride: readonly number[] }
  | { readonly data: TypedArray; readonly width: number; readonly height: number };

type Scalar = number | bigint | boolean | { readonly re: number; readonly im: number };
type Rows = readonly (Scalar | TypedArray | Rows)[];

/**
 * Anything that can be read as a tensor.
 *
 * @example
 * const inputs: Input[] = [4, [[1, 2], [3, 4]], new Float32Array(6), { data: new Int8Array(6), shape: [2, 3] }];
 */
export type Input = Scalar | Rows | TypedArray | TensorView | ForeignTensor | Resident;

/**
 * Anything that a result can be written to. A bare typed array takes the result's shape.
 *
 * @example
 * ops.sqrt(x, { out: new Float32Array(6) });
 */
export type Output = TypedArray | TensorView<TypedArray> | ForeignTensor | Resident;

/**
 * The dtype that an input has.
 *
 * @example
 * const dtype: DTypeOf<Int8Array> = "int8";
 */
export type DTypeOf<X> = X extends Scalar
  ? DTypeOfScalar<X>
  : X extends TypedArray
    ? DTypeOfTag[X[typeof Symbol.toStringTag]]
    : X extends readonly (infer Item)[]
      ? Rows extends X
        ? DType
        : DTypeOf<Item>
      : X extends { readonly dtype: infer D extends DType } | { readonly type: infer D extends DType }
        ? D
        : X extends { readonly data: infer Data }
          ? "type" extends keyof X
            ? DType
            : DType extends X["dtype" & keyof X]
              ? DType
              : DTypeOf<Data>
          : DType;

type DTypeOfScalar<X> = X extends number
  ? "float64"
  : X extends bigint
    ? "int64" | "uint64"
    : X extends boolean
      ? "bool"
      : "complex128";

/**
 * Codes, with a scale for each block of them. It describes itself, and survives `structuredClone`.
 *
 * @example
 * const index: Compressed<"int4"> = ops.compress(vectors, { dtype: "int4" });
 */
export interface Compressed<D extends DType = DType, M extends Mode = "call"> {
  codes: Made<M, D>;
  scales: Made<M, DType>;
  zeroPoints?: Made<M, DType>;
  /** A length along the last axis, or one for each axis. */
  blockSize: number | number[];
}

/**
 * A compressed tensor whose parts are in any form, such as a checkpoint's arrays.
 *
 * @example
 * const weights: CompressedInput = { codes: { data, shape: [512, 768], dtype: "int4" }, scales, blockSize: 32 };
 */
export interface CompressedInput {
  readonly codes: Input;
  readonly scales: Input;
  readonly zeroPoints?: Input | undefined;
  readonly blockSize: number | ArrayLike<number>;
}

/** The dtype of the root or the mean of `D`, unless another is asked for. */
export type FloatingOf<D extends DType> = D extends FloatDType | ComplexDType
  ? D
  : D extends "int64" | "uint64"
    ? "float64"
    : "float32";

/**
 * What `toArray` makes of one element.
 *
 * @example
 * const element: ScalarOf<"complex64"> = { re: 0, im: 1 };
 */
export type ScalarOf<D extends DType> = D extends "int64" | "uint64"
  ? bigint
  : D extends "bool"
    ? boolean
    : D extends ComplexDType
      ? { re: number; im: number }
      : number;

/**
 * Arrays nested as deep as a tensor's rank.
 *
 * @example
 * const rows: NestedArray<number> = [[1, 2], [3, 4]];
 */
export type NestedArray<T> = T | NestedArray<T>[];

/**
 * A tensor in WebAssembly memory, which calls and plans use without a copy.
 *
 * @example
 * using x = ops.alloc([2, 3], "float32");
 * x.write(frame);
 */
export interface Resident<D extends DType = DType> extends Disposable {
  readonly dtype: D;
  readonly shape: readonly number[];
  /**
   * Copies in a tensor of the same shape, a number, or a typed array of the right type and length.
   *
   * @example
   * x.write(new Float32Array(6));
   */
  write(source: Input): this;
  /**
   * Copies the tensor out.
   *
   * @example
   * const { data } = x.read();
   */
  read(): Tensor<D>;
  /**
   * Lends a contiguous tensor's own memory until `use` returns. No other call on the instance is allowed meanwhile.
   *
   * @example
   * x.borrow((data) => data.fill(1));
   */
  borrow<Result>(use: (data: DataOf[D]) => Result): Result;
  /**
   * Another view of the same storage, its offset counted from this one's. It keeps the storage alive.
   *
   * @example
   * using column = x.view({ shape: [2], strides: [3], offset: 1 });
   */
  view(layout: ViewLayout): Resident<D>;
  /**
   * Gives the memory back once no view or plan uses it. Harmless twice.
   *
   * @example
   * x.dispose(); // or: using x = ...
   */
  dispose(): void;
}

/**
 * A call that has been validated and sized, and keeps its tensors alive.
 *
 * @example
 * using pool = ops.plan.globalAveragePool(x);
 * const { data } = pool.run().read();
 */
export interface Plan<Out> extends Disposable {
  /** The `out` that was given, or else resident tensors that the plan owns. */
  readonly out: Out;
  /** The bytes of scratch memory that the operator uses. */
  readonly workspaceSize: number;
  /**
   * Computes from the current contents of the inputs, allocating nothing, and returns `out`.
   *
   * @example
   * const { data } = pool.run().read();
   */
  run(): Out;
  /**
   * Frees the plan and the outputs that it owns. Harmless twice.
   *
   * @example
   * pool.dispose(); // or: using pool = ...
   */
  dispose(): void;
}

/**
 * What an instance runs on.
 *
 * @example
 * const { target, threads } = ops.info(); // "WASM", 1
 */
export interface Info {
  /** Highway's name for the SIMD target. */
  target: string;
  /** Whether linear algebra uses the engine's fused multiply-add. */
  relaxedSimd: boolean;
  threads: number;
  soc: string;
  /** The size of WebAssembly memory, which never shrinks. */
  heapBytes: number;
  /** The bytes allocated in it. */
  liveBytes: number;
}

/** Whether an operator is called at once or planned. */
export type Mode = "call" | "plan";
/** A tensor that an operator makes. */
export type Made<M extends Mode, D extends DType> = M extends "plan" ? Resident<D> : Tensor<D>;
/** What an operator returns: the caller's `out` if there is one, else `Fresh`; or a plan for that. */
export type Returned<M extends Mode, Out, Fresh> = M extends "plan" ? Plan<Either<Out, Fresh>> : Either<Out, Fresh>;
/** The indexing keeps TypeScript from inferring an `out` from where the result goes. */
type Either<Out, Fresh> = Out extends undefined ? Fresh : [Out][Out extends unknown ? 0 : never];

/** The option that every operator has. */
export interface OutOption<Out = Output> {
  /** Where to write the result. It is returned, and no other result is allocated. */
  readonly out?: Out;
}
export type MaybeOutput = Output | undefined;
