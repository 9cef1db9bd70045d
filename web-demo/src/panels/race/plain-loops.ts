// What a careful programmer would write without a library: typed arrays, and memory walked in order.

/** Householder QR of a square row-major matrix, with LAPACK's signs. */
export function qr(a: Float64Array, n: number): { q: Float64Array; r: Float64Array } {
  const r = a.slice();
  const q = new Float64Array(n * n);
  const reflectors = new Float64Array(n * n);
  const products = new Float64Array(n);

  function reflect(matrix: Float64Array, k: number): void {
    products.fill(0);
    for (let i = k; i < n; i++) {
      const v = reflectors[k * n + i];
      for (let j = k; j < n; j++) products[j] += v * matrix[i * n + j];
    }
    for (let i = k; i < n; i++) {
      const v = reflectors[k * n + i];
      for (let j = k; j < n; j++) matrix[i * n + j] -= v * products[j];
    }
  }

  for (let k = 0; k < n - 1; k++) {
    let squares = 0;
    for (let i = k; i < n; i++) squares += r[i * n + k] * r[i * n + k];
    const pivot = r[k * n + k];
    const norm = pivot < 0 ? -Math.sqrt(squares) : Math.sqrt(squares);
    const scale = 1 / Math.sqrt(norm * (norm + pivot));
    for (let i = k; i < n; i++) reflectors[k * n + i] = scale * (i === k ? pivot + norm : r[i * n + k]);
    reflect(r, k);
  }
  for (let k = 0; k < n; k++) q[k * n + k] = 1;
  for (let k = n - 2; k >= 0; k--) reflect(q, k);
  return { q, r };
}

/** Adding and subtracting this rounds a double to a whole number, ties to even, faster than `Math.round`. */
const ROUNDER = 1.5 * 2 ** 52;

export function quantize(x: Float32Array, scale: number): Int8Array {
  const out = new Int8Array(x.length);
  for (let i = 0; i < x.length; i++)
    out[i] = Math.min(127, Math.max(-128, Math.fround(x[i] / scale))) + ROUNDER - ROUNDER;
  return out;
}

export function rowMeans(x: Float32Array, columns: number): Float32Array {
  const out = new Float32Array(x.length / columns);
  for (let row = 0, i = 0; row < out.length; row++) {
    let sum = 0;
    for (const end = i + columns; i < end; i++) sum += x[i];
    out[row] = sum / columns;
  }
  return out;
}

export function sqrt(x: Float32Array): Float32Array {
  const out = new Float32Array(x.length);
  for (let i = 0; i < x.length; i++) out[i] = Math.sqrt(x[i]);
  return out;
}
