// The least that a row must move and multiply.
import { isComplex, sizeOf } from "../problems/dtypes.ts";
import { count } from "../problems/tensor.ts";
import { DECOMPOSITIONS, type Graph, type Node, type Value, workOf } from "./graph.ts";

export interface Cost {
  /** Read plus written, intermediates aside. */
  bytes: number;
  /** Of the largest tensor. */
  elements: number;
  /** Real operations, where they are those of a GEMM tile in `flopsDType`. */
  flops: number;
  flopsDType: "float32" | "float64";
}

/** The first input as a batch of m x n matrices. */
export function matricesOf({ inputs: [{ shape }] }: Node): { batch: number; m: number; n: number; k: number } {
  const [m, n] = [1, ...shape].slice(-2);
  return { batch: count(shape.slice(0, -2)), m, n, k: Math.min(m, n) };
}

/** LAPACK's counts. For eigh and svd they are only a measure of size. */
export function flopsOf(node: Node): number {
  const { batch, m, n, k } = matricesOf(node);
  const reflect = (length: number) => 2 * k * k * (length - k / 3);
  const counts: Record<string, () => number> = {
    matmul: () => (2 * n * count(node.outputs.out.shape)) / batch,
    qr: () => reflect(Math.max(m, n)) + (node.outputs.q ? reflect(m) : 0),
    lstsq: () => reflect(Math.max(m, n)),
    solve: () => (2 / 3) * n ** 3,
    cholesky: () => n ** 3 / 3,
    eigh: () => 9 * n ** 3,
    svd: () => 6 * m * n * k + 20 * k ** 3,
  };
  return batch * (isComplex(node.inputs[0].dtype) ? 4 : 1) * (counts[node.op]?.() ?? 0);
}

export const isDecomposition = ({ op }: Node): boolean => DECOMPOSITIONS.includes(op);

const bytesOf = ({ shape, dtype }: Value): number => count(shape) * sizeOf(dtype);
const total = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

export function costOf(graph: Graph): Cost {
  const work = workOf(graph);
  const [{ op, inputs, options }] = work;
  // One call reads only what its views show of their storage, and `take` only what it writes.
  const operands = [...inputs, options["a.scales"], options["b.scales"]].filter((value) => value !== undefined);
  const read = work.length > 1 ? graph.given : op === "take" ? graph.results : operands;
  const moved = [...read, ...graph.results];
  const onTile = work.filter(({ op, inputs: [a] }) => op !== "eigh" && op !== "svd" && /float|complex/.test(a.dtype));
  return {
    bytes: total(moved.map(bytesOf)),
    elements: Math.max(...moved.map(({ shape }) => count(shape))),
    flops: total(onTile.map(flopsOf)),
    flopsDType: /float64|complex128/.test(inputs[0].dtype) || op === "lstsq" ? "float64" : "float32",
  };
}
