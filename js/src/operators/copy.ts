import { elementwise, type Operator } from "../operator.js";
import type { DTypeOf, Input, Made, MaybeOutput, Mode, OutOption, Returned } from "../tensors/types.js";

export interface Copy<M extends Mode> {
  /**
   * A contiguous copy; or a copy into `out`, broadcast and converted to fit it.
   *
   * @example
   * ops.copy({ data, shape: [3, 2], strides: [1, 3] }); // transposes
   */
  copy<X extends Input, Out extends MaybeOutput = undefined>(
    x: X,
    options?: OutOption<Out>,
  ): Returned<M, Out, Made<M, DTypeOf<X>>>;
}

export const copy: Operator = {
  name: "copy",
  arity: 1,
  options: [],
  read: (read, _, x) => ({ operands: [read.tensor(x, "x")], asked: undefined, parameters: [] }),
  loop: elementwise,
};
