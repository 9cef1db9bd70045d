// Other ways to see a tensor's elements.
import type {
  Compressed,
  CompressedInput,
  DataOf,
  DType,
  DTypeOf,
  Input,
  Mode,
  Plan,
  Resident,
} from "../tensors/types.js";

/**
 * A view of an array, which it shares with the tensor that it was made from. `ops.copy` makes it contiguous.
 *
 * @example
 * const { data, shape, strides, offset }: View<"float64"> = ops.transpose([[1, 2], [3, 4]]);
 */
export interface View<D extends DType = DType> {
  data: DataOf[D];
  shape: number[];
  dtype: D;
  strides: number[];
  offset: number;
}

type Viewed<M extends Mode, X> = M extends "plan"
  ? Plan<Resident<DTypeOf<X>>>
  : X extends Resident
    ? Resident<DTypeOf<X>>
    : View<DTypeOf<X>>;

/**
 * The options of `slice`, which follow Python's rules.
 *
 * @example
 * ops.slice(x, { axis: -1, start: 1, end: -1, step: 2 });
 */
export interface SliceOptions {
  /** 0 by default. */
  readonly axis?: number | undefined;
  /** The first index. A negative one counts from the end. */
  readonly start?: number | undefined;
  /** The index to stop before. */
  readonly end?: number | undefined;
  /** 1 by default. A negative one goes backwards. */
  readonly step?: number | undefined;
}

/** The rows of a compressed tensor, with views for parts. */
type SlicedRows<X extends CompressedInput> = Pick<Compressed, "blockSize"> & {
  codes: Viewed<"call", X["codes"]>;
  scales: Viewed<"call", X["scales"]>;
  zeroPoints?: Viewed<"call", NonNullable<X["zeroPoints"]>>;
};

export interface Views<M extends Mode> {
  /**
   * A view with its axes in the order of `axes`; by default, reversed.
   *
   * @example
   * ops.transpose(image, [2, 0, 1]); // height, width, channels to channels, height, width
   */
  transpose<X extends Input>(x: X, axes?: ArrayLike<number>): Viewed<M, X>;
  /**
   * A view with another shape, in which one dimension may be -1. It is a plain copy if no strides can express it.
   *
   * @example
   * ops.reshape(new Float32Array(6), [-1, 3]).shape; // [2, 3]
   */
  reshape<X extends Input>(x: X, shape: ArrayLike<number>): Viewed<M, X>;
  /**
   * A view of part of one axis.
   *
   * @example
   * ops.slice(pixels, { axis: 2, end: 3 }); // RGB of RGBA
   */
  slice<X extends Input>(x: X, options?: SliceOptions): Viewed<M, X>;
  /**
   * A view of some rows of a compressed tensor.
   *
   * @example
   * ops.slice(index, { end: 1000 });
   */
  slice<X extends CompressedInput>(
    x: X,
    options?: SliceOptions,
  ): M extends "plan" ? Plan<Compressed<DTypeOf<X["codes"]>, M>> : SlicedRows<X>;
}
