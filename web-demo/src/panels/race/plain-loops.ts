// What a careful programmer would write without a library: typed arrays, memory walked in order, and none allocated
// while the clock runs. Each function sets up as a plan does, and returns the loop to time.

/** Multiplies the n × n matrix at `at` by reflector k, which is zero before its entry k. */
function reflect(
  matrix: Float64Array,
  at: number,
  n: number,
  k: number,
  reflectors: Float64Array,
  products: Float64Array,
): void {
  for (let j = k; j < n; j++) products[j] = 0;
  for (let i = k; i < n; i++) {
    const v = reflectors[k * n + i];
    for (let j = k, row = at + i * n; j < n; j++) products[j] += v * matrix[row + j];
  }
  for (let i = k; i < n; i++) {
    const v = reflectors[k * n + i];
    for (let j = k, row = at + i * n; j < n; j++) matrix[row + j] -= v * products[j];
  }
}

/** Householder QR of each square row-major matrix of a batch, with LAPACK's signs. */
export function qr(a: Float64Array, n: number): () => { q: Float64Array; r: Float64Array } {
  const [q, r] = [new Float64Array(a.length), new Float64Array(a.length)];
  const [reflectors, products] = [new Float64Array(n * n), new Float64Array(n)];
  return () => {
    r.set(a);
    q.fill(0);
    for (let at = 0; at < a.length; at += n * n) {
      for (let k = 0; k < n - 1; k++) {
        let squares = 0;
        for (let i = k; i < n; i++) squares += r[at + i * n + k] * r[at + i * n + k];
        const pivot = r[at + k * n + k];
        const norm = pivot < 0 ? -Math.sqrt(squares) : Math.sqrt(squares);
        const scale = 1 / Math.sqrt(norm * (norm + pivot));
        for (let i = k; i < n; i++) reflectors[k * n + i] = scale * (i === k ? pivot + norm : r[at + i * n + k]);
        reflect(r, at, n, k, reflectors, products);
      }
      for (let k = 0; k < n; k++) q[at + k * n + k] = 1;
      for (let k = n - 2; k >= 0; k--) reflect(q, at, n, k, reflectors, products);
    }
    return { q, r };
  };
}

/** Square matrices of even size. Four sums at a time halve the loads, and do not wait for each other. */
export function matmul(a: Float64Array, b: Float64Array, n: number): () => Float64Array {
  const out = new Float64Array(n * n);
  const columns = new Float64Array(n * n);
  return () => {
    for (let k = 0; k < n; k++) for (let j = 0; j < n; j++) columns[j * n + k] = b[k * n + j];
    for (let row = 0; row < n * n; row += 2 * n) {
      for (let j = 0; j < n; j += 2) {
        let topLeft = 0;
        let topRight = 0;
        let bottomLeft = 0;
        let bottomRight = 0;
        for (let k = 0; k < n; k++) {
          const top = a[row + k];
          const bottom = a[row + n + k];
          const left = columns[j * n + k];
          const right = columns[j * n + n + k];
          topLeft += top * left;
          topRight += top * right;
          bottomLeft += bottom * left;
          bottomRight += bottom * right;
        }
        out[row + j] = topLeft;
        out[row + j + 1] = topRight;
        out[row + n + j] = bottomLeft;
        out[row + n + j + 1] = bottomRight;
      }
    }
    return out;
  };
}

/** The rows with the `k` largest dot products, kept in order by insertion. Rows are of even length. */
export function search(query: Float32Array, vectors: Float32Array, k: number): () => Int32Array {
  const [scores, indices] = [new Float64Array(k), new Int32Array(k)];
  const { length } = query;
  return () => {
    scores.fill(-Infinity);
    for (let row = 0, at = 0; at < vectors.length; row++, at += length) {
      let even = 0;
      let odd = 0;
      for (let i = 0; i < length; i += 2) {
        even += query[i] * vectors[at + i];
        odd += query[i + 1] * vectors[at + i + 1];
      }
      let place = k;
      while (place > 0 && even + odd > scores[place - 1]) place--;
      if (place === k) continue;
      scores.copyWithin(place + 1, place)[place] = even + odd;
      indices.copyWithin(place + 1, place)[place] = row;
    }
    return indices;
  };
}

/** Adding and subtracting this rounds a double to a whole number, ties to even, faster than `Math.round`. */
const ROUNDER = 1.5 * 2 ** 52;

export function quantize(x: Float32Array, scale: number): () => Int8Array {
  const out = new Int8Array(x.length);
  return () => {
    for (let i = 0; i < x.length; i++)
      out[i] = Math.min(127, Math.max(-128, Math.fround(x[i] / scale))) + ROUNDER - ROUNDER;
    return out;
  };
}

export function rowMeans(x: Float32Array, columns: number): () => Float32Array {
  const out = new Float32Array(x.length / columns);
  return () => {
    for (let row = 0, i = 0; row < out.length; row++) {
      let sum = 0;
      for (const end = i + columns; i < end; i++) sum += x[i];
      out[row] = sum / columns;
    }
    return out;
  };
}

export function sqrt(x: Float32Array): () => Float32Array {
  const out = new Float32Array(x.length);
  return () => {
    for (let i = 0; i < x.length; i++) out[i] = Math.sqrt(x[i]);
    return out;
  };
}
