// Matrix products, of plain or compressed operands.
import type {
  ComplexDType,
  CompressedInput,
  DTypeOf,
  Float8DType,
  FloatDType,
  Input,
  Made,
  MaybeOutput,
  Mode,
  NestedArray,
  OutOption,
  Returned,
} from "../tensors/types.js";

type Factor = Input | CompressedInput;
type ProductDType = FloatDType | ComplexDType | "int32" | "int64";

/** Plain numbers take the dtype of the others. */
type Typed<X> = X extends CompressedInput
  ? "float32"
  : X extends undefined | number | readonly NestedArray<number>[]
    ? never
    : DTypeOf<X>;

type Has<D, Some> = [D & Some] extends [never] ? false : true;

/** `D` is the union of the operands' dtypes. */
type Promoted<D> = ProductDType extends D
  ? ProductDType
  : Has<D, ComplexDType> extends true
    ? Has<D, "float64" | "complex128"> extends true
      ? "complex128"
      : "complex64"
    : PromotedReal<D>;

type PromotedReal<D> = [D] extends [never]
  ? "float64"
  : Has<D, "float64"> extends true
    ? "float64"
    : Has<D, "float32" | "float4_e2m1" | Float8DType> extends true
      ? "float32"
      : "float16" | "bfloat16" extends D
        ? "float32"
        : Has<D, FloatDType> extends true
          ? D & FloatDType
          : "int32";

/** Beside integers, plain numbers give a float only if they are not whole. */
type ProductOf<A, B, Bias> =
  Promoted<Typed<A | B | Bias>> extends infer D extends ProductDType
    ? [D] extends ["int32"]
      ? [Typed<A>] extends [never]
        ? D | "float32"
        : [Typed<B>] extends [never]
          ? D | "float32"
          : D
      : D
    : never;

/**
 * The options of `matmul`.
 *
 * @example
 * ops.matmul(tokens, weights, { transposeB: true, bias });
 */
export interface MatmulOptions<D = ProductDType, Out = MaybeOutput, Bias = Input> extends OutOption<Out> {
  /** Whether the matrices of `b` are `[n, k]`, as weights and embeddings are stored. That is fastest for codes. */
  readonly transposeB?: boolean | undefined;
  /** Added to the product, to whose shape it broadcasts. */
  readonly bias?: Bias | undefined;
  /** By default that of `out`, else the promoted dtype: int32 for integers, and float32 for compressed operands. */
  readonly dtype?: D | undefined;
}

export interface Products<M extends Mode> {
  /**
   * The matrix product, by NumPy's rules for vectors and batches. Either operand may be compressed: the result is that
   * of the dequantized values, which are never stored. Integers of up to 8 bits give exact sums.
   *
   * @example
   * ops.matmul([[1, 2], [3, 4]], [1, 1]).data; // 3, 7
   * const scores = ops.matmul(query, ops.compress(vectors, { dtype: "int4" }), { transposeB: true });
   */
  matmul<
    A extends Factor,
    B extends Factor,
    Bias extends Input | undefined = undefined,
    D extends ProductDType = ProductOf<A, B, Bias>,
    Out extends MaybeOutput = undefined,
  >(a: A, b: B, options?: MatmulOptions<D, Out, Bias>): Returned<M, Out, Made<M, D>>;
}
