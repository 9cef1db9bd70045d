// What a row does, as a list of calls that any library can follow.
import type { DType } from "../problems/dtypes.ts";
import type { Tensor } from "../problems/tensor.ts";

export interface Value extends Tensor {
  id: number;
  /** A constant is the same in every call, so a peer may keep it in whatever form it likes. */
  role: "input" | "constant" | "result";
}

/** The tensors among them are `T`s. A compressed operand's codes are an input, and its other parts options. */
export interface Options<T = Value> {
  axis?: number | number[];
  keepDims?: boolean;
  dtype?: DType;
  mode?: string;
  step?: number;
  transposeB?: boolean;
  approximate?: string;
  blockSize?: number;
  min?: T;
  max?: T;
  weight?: T;
  bias?: T;
  scales?: T;
  zeroPoints?: T;
  out?: T;
  "a.scales"?: T;
  "b.scales"?: T;
}

export interface Node {
  op: string;
  /** What peers' tables call it: `op`, or a form of it that they do differently. */
  kind: string;
  inputs: Value[];
  /** The arguments that are not tensors. */
  arguments: unknown[];
  options: Options;
  /** By key; "out" where there is only one. */
  outputs: Record<string, Value>;
}

export interface Graph {
  /** Inputs and constants. */
  given: Value[];
  nodes: Node[];
  results: Value[];
  /** The result that is compared. */
  checked: Value;
}

export const VIEWS = ["transpose", "reshape", "slice"];
export const DECOMPOSITIONS = ["qr", "lstsq", "solve", "cholesky", "eigh", "svd"];
export const COMPARISONS = ["equal", "notEqual", "less", "lessEqual", "greater", "greaterEqual"];
export const BINARY = ["add", "sub", "mul", "div", "pow", "maximum", "minimum", ...COMPARISONS];
export const EXACT_UNARY = ["abs", "neg", "sign", "floor", "ceil", "round", "relu"];
export const REAL_UNARY = "reciprocal sqrt rsqrt exp log sin cos tanh sigmoid erf gelu silu".split(" ");
export const REDUCTIONS = ["sum", "mean", "max", "min", "norm", "variance"];

export const workOf = ({ nodes }: Graph): Node[] => nodes.filter(({ op }) => !VIEWS.includes(op));
export const valuesOf = ({ given, nodes }: Graph): Value[] => [
  ...given,
  ...nodes.flatMap(({ outputs }) => Object.values(outputs)),
];

/** The axes that a reduction removes, from the front and in order. */
export function axesOf({ shape }: Tensor, { axis }: Pick<Options, "axis">): number[] {
  if (axis === undefined) return [...shape.keys()];
  return [axis]
    .flat()
    .map((one) => (one + shape.length) % shape.length)
    .sort();
}

/** The one axis that a call works along. */
export function axisOf({ op, inputs: [{ shape }], options }: Node): number {
  const fallback = op === "take" || op === "concat" || op === "slice" ? 0 : -1;
  return (Number(options.axis ?? fallback) + shape.length) % shape.length;
}
