// Throws unless an answer is right.
import { type Data, decode, partsOf, STORAGE, toleranceOf } from "./dtypes.ts";
import type { Problem } from "./problem.ts";
import { count, matricesOf, outputsOf } from "./row.ts";

function need(condition: boolean, fault: string): void {
  if (!condition) throw new Error(`wrong answer: ${fault}`);
}

const norm = (vector: Float64Array): number => Math.sqrt(vector.reduce((sum, entry) => sum + entry * entry, 0));
const minus = (a: Float64Array, b: Float64Array): Float64Array => a.map((entry, i) => entry - b[i]);
const testVector = (length: number): Float64Array => Float64Array.from({ length }, (_, i) => Math.sin(i * i + 1));

/** Member `index` of a batch of `size` members. */
function member(data: Data, index: number, size: number): Float64Array {
  const length = data.length / size;
  return new Float64Array(data.subarray(index * length, (index + 1) * length) as ArrayLike<number>);
}

/** A row-major matrix times a vector; complex if `parts` is 2. */
function times(matrix: Float64Array, vector: Float64Array, parts: number): Float64Array {
  const product = new Float64Array((matrix.length / vector.length) * parts);
  for (let i = 0, at = 0; i < product.length; i += parts) {
    for (let j = 0; j < vector.length; j += parts, at += parts) {
      product[i] += matrix[at] * vector[j];
      if (parts === 1) continue;
      product[i] -= matrix[at + 1] * vector[j + 1];
      product[i + 1] += matrix[at] * vector[j + 1] + matrix[at + 1] * vector[j];
    }
  }
  return product;
}

function checkQr({ row, x }: Problem, answer: Data[], index: number): void {
  const { batch, n, k } = matricesOf(row);
  const parts = partsOf(row.dtype);
  const tolerance = toleranceOf(row.dtype);
  const [r, q] = answer.map((data) => member(data, index, batch)).reverse();
  const a = member(x, index, batch);
  const v = testVector(n * parts);
  const [av, rv] = [times(a, v, parts), times(r, v, parts)];
  const allowed = tolerance * norm(a);
  need(Math.abs(norm(av) - norm(rv)) <= allowed, "R does not keep A's norms");
  for (let i = 1; i < k; i++) need(norm(r.subarray(i * n * parts, i * (n + 1) * parts)) <= allowed, "R is not upper");
  if (!q) return;
  need(norm(minus(times(q, rv, parts), av)) <= allowed, "QR is not A");
  const u = testVector(k * parts);
  need(Math.abs(norm(times(q, u, parts)) / norm(u) - 1) <= tolerance, "Q is not orthonormal");
}

/** The residual of a real least-squares solution is orthogonal to every column. */
function checkLstsq({ row, x, b = x }: Problem, [solution]: Data[], index: number): void {
  const { batch, n } = matricesOf(row);
  const [a, fit, target] = [x, solution, b].map((data) => member(data, index, batch));
  const residual = minus(times(a, fit, 1), target);
  const gradient = new Float64Array(n);
  for (let i = 0; i < a.length; i++) gradient[i % n] += a[i] * residual[Math.floor(i / n)];
  need(norm(gradient) <= toleranceOf(row.dtype) * norm(a) * norm(target), "not a least-squares solution");
}

const MOST_MATRICES = 100;

export function check(problem: Problem, answer: Data[]): void {
  const { row, probes } = problem;
  const outputs = outputsOf(row);
  need(
    outputs.every(({ shape, dtype }, i) => answer[i]?.length === count(shape) * partsOf(dtype)),
    "its shape",
  );
  if (!probes) {
    const { batch } = matricesOf(row);
    const checkOne = row.op === "qr" ? checkQr : checkLstsq;
    for (let i = batch - 1; i >= 0; i -= Math.ceil(batch / MOST_MATRICES)) checkOne(problem, answer, i);
    return;
  }
  const [{ dtype }] = outputs;
  need(answer[0] instanceof STORAGE[dtype], "its dtype");
  probes.indices.forEach((index, i) => {
    const value = decode(answer[0][index], dtype);
    need(probes.low[i] <= value && value <= probes.high[i], `entry ${index} is ${value}, not ${probes.low[i]}`);
  });
}
