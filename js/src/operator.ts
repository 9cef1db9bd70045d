import type { PlannerName } from "./backend/native.js";
import type { Loop } from "./pieces.js";
import type { Reader } from "./reader.js";
import type { ElementType } from "./tensors/dtypes.js";
import type { Dims, Layout, Operand, Slots } from "./tensors/operand.js";
import type { Options } from "./values.js";

/** A call's arguments once they have been read. */
export interface Call {
  /** The inputs. The outputs are appended, in the order of `Operator.outputs`. */
  readonly operands: (Operand | undefined)[];
  /** The result dtype that the caller named. */
  readonly asked: ElementType | undefined;
  /** In the order that src/bindings/module.cc reads them. */
  readonly parameters: Dims;
}

/** All that JavaScript knows of an operator. Its plain call and its plan are both made from this. */
export interface Operator {
  readonly name: PlannerName;
  /** How many arguments come before the options. */
  readonly arity: 1 | 2;
  /** The options besides `out`. */
  readonly options: readonly string[];
  /** The keys of the result, and of `out`, where there are several outputs. */
  readonly outputs?: readonly string[];
  /** The keys that `out` may have or lack as it likes. */
  readonly optional?: readonly string[];

  read(read: Reader, options: Options, first: unknown, second: unknown): Call;
  /** Which of the work is a loop, given the operands that passed phase 1. */
  loop(layouts: readonly Layout[], parameters: Dims): Loop;
  /** The parameters for one piece of the loop, where they are not those of the whole. */
  pieceParameters?(layouts: Slots<Layout>): Dims;
  /** Puts the last touches to a result of several outputs that was not written to `out`. */
  finish?(result: Record<string, unknown>, parameters: Dims, isPlan: boolean): void;
}

/** The loop of an operator that maps its first input, broadcast, to its last operand element by element. */
export function elementwise(layouts: readonly Layout[]): Loop {
  const { shape } = layouts.at(-1) as Layout;
  return { shape, firstAxes: [shape.length - (layouts[0] as Layout).shape.length] };
}

/** The batch that the first `count` axes of the first input make; a negative count leaves that many out. */
export function batch(layouts: readonly Layout[], count: number): Loop {
  return { shape: (layouts[0] as Layout).shape.slice(0, count), isBatch: true };
}

/** An axis that passed phase 1, counted from the front. */
export function axisFromFront(axis: number, { shape }: Layout): number {
  return axis < 0 ? axis + shape.length : axis;
}
