// Tensors as plain objects, and laneops with no more typing than rows that run any operator can use.
import type { Data, DType } from "./dtypes.ts";

export interface Tensor {
  data: Data;
  dtype: DType;
  shape: number[];
  strides?: number[];
  offset?: number;
}

/** A tensor, or an object of them such as qr's `{ q, r }`. */
export type Result = Tensor & Record<string, Tensor>;
export type Operators = Record<string, (...args: unknown[]) => Result>;

export const count = (shape: number[]): number => shape.reduce((a, b) => a * b, 1);
export const isTensor = (value: unknown): value is Tensor => value instanceof Object && "shape" in value;
export const stridesOf = ({ shape, strides }: Pick<Tensor, "shape" | "strides">): number[] =>
  strides ?? shape.map((_, axis) => count(shape.slice(axis + 1)));

/** A copy of nested arrays and objects, with each leaf replaced. */
export function mapLeaves<Leaf>(
  tree: unknown,
  isLeaf: (value: unknown) => value is Leaf,
  replace: (leaf: Leaf) => unknown,
): unknown {
  const visit = (value: unknown) => mapLeaves(value, isLeaf, replace);
  if (isLeaf(tree)) return replace(tree);
  if (Array.isArray(tree)) return tree.map(visit);
  if (!(tree instanceof Object)) return tree;
  return Object.fromEntries(Object.entries(tree).map(([key, value]) => [key, visit(value)]));
}

export function leavesOf<Leaf>(tree: unknown, isLeaf: (value: unknown) => value is Leaf): Leaf[] {
  const leaves: Leaf[] = [];
  mapLeaves(tree, isLeaf, (leaf) => leaves.push(leaf));
  return leaves;
}
