import { type ElementType, FLOAT32, FLOAT64, INT32 } from "../tensors/dtypes.js";
import { type Layout, type Operand, operand, type Slots } from "../tensors/operand.js";
import type { Options, Values } from "./values.js";

/** Gives plain numbers, which have been read as float64, the dtype and shape that they mean for one parameter. */
export type NumbersRule = (numbers: Operand) => Operand;

/** A call that has passed. */
export interface Finished {
  readonly options: Options;
  /** Inputs, then outputs. */
  readonly layouts: Slots<Layout>;
  readonly isPlan: boolean;
}

/** What JavaScript adds to an operator's definition in C++. Most operators need none of it. */
export interface Hooks {
  /** Brings other forms of the arguments to the one that the definition describes. It may change `args`. */
  prepare?(args: unknown[], options: Options, read: Values): Options;
  /** By the name of a tensor. */
  readonly numbers?: Readonly<Record<string, NumbersRule>>;
  /** The outputs that a plain call returns as a number when they have rank 0. */
  readonly scalars?: readonly string[];
  /** The keys of a result that `finish` sets. An earlier result that is given as `out` may have them. */
  readonly describes?: readonly string[];
  /** Puts the last touches to a result of several outputs, or to the `out` that stands for it. */
  finish?(result: Record<string, unknown>, call: Finished): void;
  /** Whether the operator rounds and saturates by itself when `out` is a Uint8ClampedArray. */
  readonly saturates?: boolean;
}

export type HooksByName = Readonly<Record<string, Hooks>>;

export function converted(numbers: Operand, type: ElementType): Operand {
  const { shape, strides, offset, capacity, data = [] } = numbers;
  if (numbers.type !== FLOAT64) return numbers;
  return operand(type, shape, strides, offset, capacity, new type.array(data), "copied");
}

/** int32 if that holds them all, and otherwise float32. */
export function asIntegers(numbers: Operand): Operand {
  const fits = numbers.type === FLOAT64 && (numbers.data as Float64Array).every((item) => item === (item | 0));
  return converted(numbers, fits ? INT32 : FLOAT32);
}
