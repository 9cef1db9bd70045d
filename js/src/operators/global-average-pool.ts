import { batch, type Operator } from "../operator.js";
import type { DTypeOf, Input, Made, MaybeOutput, Mode, OutOption, Returned } from "../tensors/types.js";

export interface GlobalAveragePool<M extends Mode> {
  /**
   * The mean of each channel: `(N, C, ...)` gives `(N, C, 1, ..., 1)`.
   *
   * @example
   * ops.globalAveragePool({ data: features, shape: [1, 2048, 7, 7] }).shape; // [1, 2048, 1, 1]
   */
  globalAveragePool<X extends Input, Out extends MaybeOutput = undefined>(
    x: X,
    options?: OutOption<Out>,
  ): Returned<M, Out, Made<M, DTypeOf<X>>>;
}

export const globalAveragePool: Operator = {
  name: "globalAveragePool",
  arity: 1,
  options: [],
  read: (read, _, x) => ({ operands: [read.tensor(x, "x")], asked: undefined, parameters: [] }),
  loop: (layouts) => batch(layouts, 2),
};
