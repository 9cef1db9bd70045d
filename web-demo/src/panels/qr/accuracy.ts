// Checks a factorisation with plain loops that owe nothing to the library.
import { largestFinite, type Real } from "../../tensors/dataset.ts";
import { noise } from "../../tensors/samples.ts";

export interface Accuracy {
  /** ‖A − QR‖ / ‖A‖, in the Frobenius norm. */
  residual: number;
  /** ‖I − QᵀQ‖. */
  orthogonality: number;
  isEstimate: boolean;
}

type Vector = Float64Array;

/** Multiplying out a larger matrix here would take far longer than factorising it did. */
const MOST_EXACT_PRODUCTS = 128 ** 3;
const RANDOM_PROBES = 8;

function times({ data, shape: [rows, columns] }: Real, vector: Vector): Vector {
  return new Float64Array(rows).map((_, i) => {
    let sum = 0;
    for (let j = 0; j < columns; j++) sum += data[i * columns + j] * vector[j];
    return sum;
  });
}

function transposedTimes({ data, shape: [rows, columns] }: Real, vector: Vector): Vector {
  const result = new Float64Array(columns);
  for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) result[j] += data[i * columns + j] * vector[i];
  return result;
}

const minus = (left: Vector, right: Vector): Vector => left.map((value, i) => value - right[i]);

/** The Frobenius norm of a linear map: exact from all the unit vectors, or estimated from a few random ones. */
function norm(map: (vector: Vector) => Vector, length: number, isEstimate: boolean): number {
  let squares = 0;
  for (let i = 0; i < (isEstimate ? RANDOM_PROBES : length); i++) {
    const probe = isEstimate ? noise([length], 100 + i).data : new Float64Array(length).fill(1, i, i + 1);
    for (const value of map(probe)) squares += value * value;
  }
  return Math.sqrt(isEstimate ? squares / RANDOM_PROBES : squares);
}

export function accuracyOf(a: Real, q: Real, r: Real, permutation: number[] | undefined): Accuracy {
  const columns = a.shape[1];
  const isEstimate = q.data.length * Math.max(columns, q.shape[1]) > MOST_EXACT_PRODUCTS;
  // Dividing by the largest entry keeps the squares of huge and tiny matrices in range.
  const largest = largestFinite(a.data) || 1;
  const scaled = (vector: Vector): Vector => vector.map((value) => value / largest);
  const permuted = (vector: Vector): Vector =>
    permutation ? Float64Array.from(permutation, (j) => vector[j]) : vector;

  const size = norm((v) => scaled(times(a, v)), columns, isEstimate);
  const miss = norm((v) => scaled(minus(times(a, v), times(q, times(r, permuted(v))))), columns, isEstimate);
  const orthogonality = norm((v) => minus(v, transposedTimes(q, times(q, v))), q.shape[1], isEstimate);
  return { residual: miss / (size || 1), orthogonality, isEstimate };
}
