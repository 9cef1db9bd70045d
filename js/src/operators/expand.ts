import { elementwise, type Operator } from "../operator.js";
import type { DTypeOf, Input, Made, MaybeOutput, Mode, OutOption, Returned } from "../tensors/types.js";

export interface Expand<M extends Mode> {
  /**
   * Repeats the axes of length 1 to reach `size`, in which -1 keeps a dimension.
   *
   * @example
   * ops.expand([[1], [2]], [2, 3]).data; // 1, 1, 1, 2, 2, 2
   */
  expand<X extends Input, Out extends MaybeOutput = undefined>(
    x: X,
    size: ArrayLike<number | bigint>,
    options?: OutOption<Out>,
  ): Returned<M, Out, Made<M, DTypeOf<X>>>;
}

export const expand: Operator = {
  name: "expand",
  arity: 2,
  options: [],
  read: (read, _, x, size) => ({
    operands: [read.tensor(x, "x")],
    asked: undefined,
    parameters: read.integers(size, "size"),
  }),
  loop: elementwise,
  pieceParameters: ([, out]) => out?.shape ?? [],
};
