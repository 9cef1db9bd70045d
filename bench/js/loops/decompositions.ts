// Plain loops for batches of small matrices, given the sizes [batch, n, m]. Only lstsq takes an m other than n.
// Each allocates its scratch once.
import type { Loop } from "../../problems/row.ts";

/** Modified Gram-Schmidt, which is quicker than Householder's method, and less accurate. */
const qr: Loop = ([a], [batch, n]) => {
  return ([q, r]) => {
    q.set(a);
    for (let at = 0; at < batch * n * n; at += n * n) {
      for (let j = 0; j < n; j++) {
        let squares = 0;
        for (let i = 0; i < n; i++) squares += q[at + i * n + j] * q[at + i * n + j];
        const length = Math.sqrt(squares);
        r[at + j * n + j] = length;
        for (let i = 0, scale = 1 / length; i < n; i++) q[at + i * n + j] *= scale;
        for (let k = j + 1; k < n; k++) {
          let dot = 0;
          for (let i = 0; i < n; i++) dot += q[at + i * n + j] * q[at + i * n + k];
          r[at + j * n + k] = dot;
          r[at + k * n + j] = 0;
          for (let i = 0; i < n; i++) q[at + i * n + k] -= dot * q[at + i * n + j];
        }
      }
    }
  };
};

/** The same on [A b], for tall matrices of full rank. */
const lstsq: Loop = ([a, b], [batch, n, m]) => {
  const columns = new Float64Array((n + 1) * m);
  const r = new Float64Array(n * (n + 1));
  return ([x]) => {
    for (let index = 0; index < batch; index++) {
      for (let i = 0; i < m; i++) {
        for (let j = 0; j < n; j++) columns[j * m + i] = a[(index * m + i) * n + j];
        columns[n * m + i] = b[index * m + i];
      }
      for (let j = 0; j < n; j++) {
        let squares = 0;
        for (let i = 0; i < m; i++) squares += columns[j * m + i] * columns[j * m + i];
        for (let k = j + 1; k <= n; k++) {
          let dot = 0;
          for (let i = 0; i < m; i++) dot += columns[j * m + i] * columns[k * m + i];
          const share = dot / squares;
          r[j * (n + 1) + k] = share;
          for (let i = 0; i < m; i++) columns[k * m + i] -= share * columns[j * m + i];
        }
      }
      for (let j = n - 1; j >= 0; j--) {
        let rest = r[j * (n + 1) + n];
        for (let k = j + 1; k < n; k++) rest -= r[j * (n + 1) + k] * x[index * n + k];
        x[index * n + j] = rest;
      }
    }
  };
};

const cholesky: Loop = ([a], [batch, n]) => {
  return ([l]) => {
    for (let at = 0; at < batch * n * n; at += n * n) {
      for (let i = 0; i < n; i++) {
        for (let j = 0; j <= i; j++) {
          let rest = a[at + i * n + j];
          for (let k = 0; k < j; k++) rest -= l[at + i * n + k] * l[at + j * n + k];
          l[at + j * n + i] = 0;
          l[at + i * n + j] = i === j ? Math.sqrt(rest) : rest / l[at + j * n + j];
        }
      }
    }
  };
};

/** Elimination with partial pivoting, for one right-hand side. */
const solve: Loop = ([a, b], [batch, n]) => {
  const width = n + 1;
  const w = new Float64Array(n * width);
  return ([x]) => {
    for (let at = 0; at < batch * n; at += n) {
      for (let i = 0; i < n; i++) {
        for (let j = 0; j < n; j++) w[i * width + j] = a[(at + i) * n + j];
        w[i * width + n] = b[at + i];
      }
      for (let k = 0; k < n; k++) {
        let pivot = k;
        for (let i = k + 1; i < n; i++) if (Math.abs(w[i * width + k]) > Math.abs(w[pivot * width + k])) pivot = i;
        for (let j = k; j <= n; j++) {
          const entry = w[k * width + j];
          w[k * width + j] = w[pivot * width + j];
          w[pivot * width + j] = entry;
        }
        for (let i = k + 1; i < n; i++) {
          const factor = w[i * width + k] / w[k * width + k];
          for (let j = k + 1; j <= n; j++) w[i * width + j] -= factor * w[k * width + j];
        }
      }
      for (let i = n - 1; i >= 0; i--) {
        let rest = w[i * width + n];
        for (let j = i + 1; j < n; j++) rest -= w[i * width + j] * x[at + j];
        x[at + i] = rest / w[i * width + i];
      }
    }
  };
};

/** One-sided Jacobi. For the positive definite matrices of eigh's rows, it gives the eigenvalues too. */
const jacobi: Loop = ([a], [batch, n]) => {
  // Each row holds a column of A V, and then that column of V.
  const w = new Float64Array(2 * n * n);
  const lengths = new Float64Array(n);
  const tolerance = a.BYTES_PER_ELEMENT === 4 ? 1e-14 : 1e-31;

  function rotate(p: number, q: number): boolean {
    let pp = 0;
    let qq = 0;
    let pq = 0;
    for (let i = 0; i < n; i++) {
      pp += w[p + i] * w[p + i];
      qq += w[q + i] * w[q + i];
      pq += w[p + i] * w[q + i];
    }
    if (pq * pq <= tolerance * pp * qq) return false;
    const zeta = (qq - pp) / (2 * pq);
    const tangent = (zeta < 0 ? -1 : 1) / (Math.abs(zeta) + Math.sqrt(1 + zeta * zeta));
    const cosine = 1 / Math.sqrt(1 + tangent * tangent);
    for (let i = 0; i < 2 * n; i++) {
      const first = w[p + i];
      w[p + i] = cosine * (first - tangent * w[q + i]);
      w[q + i] = cosine * (tangent * first + w[q + i]);
    }
    return true;
  }

  return (outputs) => {
    const isSvd = outputs.length === 3;
    const [values, vectors] = outputs.slice(-2);
    for (let at = 0; at < batch * n; at += n) {
      for (let j = 0; j < n; j++) {
        for (let i = 0; i < n; i++) {
          w[2 * n * j + i] = a[(at + i) * n + j];
          w[2 * n * j + n + i] = Number(i === j);
        }
      }
      for (let sweep = 0, hasMoved = true; hasMoved && sweep < 30; sweep++) {
        hasMoved = false;
        for (let p = 0; p < n; p++) for (let q = p + 1; q < n; q++) hasMoved = rotate(2 * n * p, 2 * n * q) || hasMoved;
      }
      for (let j = 0; j < n; j++) {
        let squares = 0;
        for (let i = 0; i < n; i++) squares += w[2 * n * j + i] * w[2 * n * j + i];
        lengths[j] = Math.sqrt(squares);
      }
      for (let j = 0; j < n; j++) {
        let place = 0;
        for (let i = 0; i < n; i++) place += Number(isSvd ? lengths[i] > lengths[j] : lengths[i] < lengths[j]);
        values[at + place] = lengths[j];
        for (let i = 0; i < n; i++) {
          vectors[isSvd ? (at + place) * n + i : (at + i) * n + place] = w[2 * n * j + n + i];
          if (isSvd) outputs[0][(at + i) * n + place] = w[2 * n * j + i] / lengths[j];
        }
      }
    }
  };
};

export const DECOMPOSITION_LOOPS: Record<string, Loop> = { qr, lstsq, cholesky, solve, eigh: jacobi, svd: jacobi };
