// One line of the benchmark, and the shapes that follow from it.
import { type DType, isComplex, sizeOf } from "./dtypes.ts";

export type Operator =
  | "quantize"
  | "dequantize"
  | "calibrate"
  | "sqrt"
  | "cast"
  | "copy"
  | "expand"
  | "globalAveragePool"
  | "mean"
  | "qr"
  | "lstsq";

/** "strided" takes every second element of the last axis, and "reversed" runs it backwards. */
export type Layout = "transposed" | "channels-last" | "strided" | "reversed";

export interface Row {
  op: Operator;
  dtype: DType;
  shape: number[];
  /** Of the input, which is dense without one. Outputs are always dense. */
  layout?: Layout;
  /** The result's dtype, where it differs. */
  to?: DType;
  /** The axis that has a scale for each index. */
  axis?: number;
  /** The axes that mean reduces. */
  axes?: number[];
  /** The shape that expand gives. */
  size?: number[];
  mode?: "r";
  /** Measures this many threads against one, in place of peers. */
  threads?: number;
  /** Measures the time per element against that of this smaller shape, in place of peers. */
  scaledFrom?: number[];
}

export const count = (shape: number[]): number => shape.reduce((a, b) => a * b, 1);
export const isLinalg = ({ op }: Row): boolean => op === "qr" || op === "lstsq";
export const hasPeers = (row: Row): boolean => !row.threads && !row.scaledFrom;
/** Whether memory traffic bounds the row. */
export const hasLimit = (row: Row): boolean => hasPeers(row) && !isLinalg(row);
export const isTiny = (row: Row): boolean => count(row.size ?? row.shape) < 100;

export function nameOf(row: Row): string {
  const words = [
    row.op,
    row.dtype,
    row.to && `to ${row.to}`,
    row.shape.join("x"),
    row.size && `to ${row.size.join("x")}`,
    row.axis !== undefined && `axis ${row.axis}`,
    row.axes && `axes ${row.axes}`,
    row.layout,
    row.mode && `mode ${row.mode}`,
    row.threads && `${row.threads} threads`,
  ];
  return words.filter(Boolean).join(" ");
}

/** The plainer row that this one's time is compared with. */
export function twinOf({ layout, mode, scaledFrom, ...row }: Row): Row | undefined {
  return layout || mode || scaledFrom ? { ...row, shape: scaledFrom ?? row.shape } : undefined;
}

/** The input's axes as they lie in memory, outermost first. */
function memoryOrder({ shape, layout }: Row): number[] {
  const axes = [...shape.keys()];
  if (layout === "transposed") return [...axes.slice(0, -2), ...axes.slice(-2).reverse()];
  return layout === "channels-last" ? [0, ...axes.slice(2), 1] : axes;
}

/** The input as a view of `length` stored elements. */
export function viewOf(row: Row): { strides: number[]; offset: number; length: number } {
  const last = row.shape.length - 1;
  const strides = [...row.shape];
  let length = row.layout === "strided" ? 2 : 1;
  for (const axis of memoryOrder(row).reverse()) {
    strides[axis] = length;
    length *= row.shape[axis];
  }
  if (row.layout !== "reversed") return { strides, offset: 0, length };
  return { strides: strides.with(last, -1), offset: row.shape[last] - 1, length };
}

export function reducedAxes({ op, shape, axis, axes }: Row): number[] | undefined {
  if (op === "globalAveragePool") return [...shape.keys()].slice(2);
  return op === "calibrate" ? [...shape.keys()].filter((other) => other !== axis) : axes;
}

/**
 * The input for a peer without strided views: a dense `shape`, and the `permutation` that transposes it.
 * A reduction needs none. It becomes [outer, reduced] or [outer, reduced, inner], as an expert would write it.
 */
export function storedAs(row: Row): { shape: number[]; permutation?: number[] } {
  const order = memoryOrder(row);
  const shape = order.map((axis) => row.shape[axis]);
  const reduced = reducedAxes(row);
  if (!reduced) return { shape, permutation: row.layout && row.shape.map((_, axis) => order.indexOf(axis)) };
  const first = order.findIndex((axis) => reduced.includes(axis));
  const end = first + reduced.length;
  const inner = end < shape.length ? [count(shape.slice(end))] : [];
  return { shape: [count(shape.slice(0, first)), count(shape.slice(first, end)), ...inner] };
}

/** The shape in which scales broadcast against the input. */
export function scaleShape({ shape, axis }: Row): number[] {
  return axis === undefined ? [] : shape.map((extent, other) => (other === axis ? extent : 1));
}

export function matricesOf({ shape }: Row): { batch: number; m: number; n: number; k: number } {
  const [m, n] = shape.slice(-2);
  return { batch: count(shape.slice(0, -2)), m, n, k: Math.min(m, n) };
}

/** The outputs that are checked. Calibrate is symmetric, to int8; lstsq has one right-hand side. */
export function outputsOf(row: Row): { shape: number[]; dtype: DType }[] {
  const dtype = row.to ?? row.dtype;
  if (row.op === "calibrate") return [{ shape: [count(scaleShape(row))], dtype: "float32" }];
  if (isLinalg(row)) {
    const { m, n, k } = matricesOf(row);
    const batched = (...shape: number[]) => ({ shape: [...row.shape.slice(0, -2), ...shape], dtype });
    if (row.op === "lstsq") return [batched(n)];
    return row.mode ? [batched(k, n)] : [batched(m, k), batched(k, n)];
  }
  const reduced = reducedAxes(row) ?? [];
  return [{ shape: row.size ?? row.shape.map((extent, axis) => (reduced.includes(axis) ? 1 : extent)), dtype }];
}

/** Bytes read plus bytes written, scales aside. */
export function bytesOf(row: Row): number {
  return [row, ...outputsOf(row)].reduce((sum, { shape, dtype }) => sum + count(shape) * sizeOf(dtype), 0);
}

/** LAPACK's count of real operations: geqrf's, and orgqr's where Q is formed. */
export function flopsOf(row: Row): number {
  const { batch, m, n, k } = matricesOf(row);
  const reflect = (length: number) => 2 * k * k * (length - k / 3);
  const formsQ = row.op === "qr" && !row.mode;
  return batch * (isComplex(row.dtype) ? 4 : 1) * (reflect(Math.max(m, n)) + (formsQ ? reflect(m) : 0));
}
