/// <reference lib="esnext.disposable" preserve="true" />
import type { CompressedInput, DataOf, DType, DTypeOf, Input, Resident, Tensor, TensorView } from "../tensors/types.js";

/** Whatever can be given as a tensor of dtype `D`. */
type InputOf<D extends DType> = DType extends D
  ? Input
  : number | DataOf[D] | Resident<D> | (TensorView<DataOf[D]> & { readonly dtype?: D | undefined });

/** What may be passed for a parameter: a tensor in any form, where the function sees a placeholder. */
type Argument<Seen> = Seen extends { readonly shape: unknown; readonly dtype: infer D extends DType }
  ? InputOf<D>
  : Seen extends { readonly codes: unknown }
    ? CompressedInput
    : Seen;

/** What a compiled function gives for what its body returned: plain tensors, in the same structure. */
export type Results<Returned> = Returned extends { readonly shape: unknown } | ArrayBufferView
  ? Tensor<DTypeOf<Returned>>
  : Returned extends object
    ? { -readonly [Key in keyof Returned]: Results<Returned[Key]> }
    : Returned;

/**
 * A function whose calls are planned together, once for each set of shapes and dtypes.
 *
 * @example
 * using unit: Compiled<[x: Tensor], Tensor> = ops.compile((x) => ops.normalize(x));
 */
export interface Compiled<Args extends readonly unknown[], Returned> extends Disposable {
  (...args: { [Index in keyof Args]: Argument<Args[Index]> }): Results<Returned>;
  /**
   * Frees its plans, and lets go of the tensors that it closes over. Harmless twice.
   *
   * @example
   * embed.dispose(); // or: using embed = ...
   */
  dispose(): void;
}

export interface Compiler {
  /**
   * Records the calls that `body` makes on placeholders, which have only a `shape` and a `dtype`, and runs them as one:
   * intermediates stay in WebAssembly memory, and elementwise steps are fused. The bits are those of the separate calls.
   *
   * @example
   * const distances = ops.compile((points, centre) => ops.norm(ops.sub(points, centre), { axis: 1 }));
   * const { data } = distances(points, centre);
   */
  compile<Body extends (...args: Tensor[]) => unknown>(body: Body): Compiled<Parameters<Body>, ReturnType<Body>>;
  /**
   * The same, for a function whose parameters have types of their own.
   *
   * @example
   * const scores = ops.compile((query: Tensor<"float32">, index: Compressed) => ops.matmul(query, index));
   */
  compile<Args extends readonly unknown[], Returned>(body: (...args: Args) => Returned): Compiled<Args, Returned>;
}
