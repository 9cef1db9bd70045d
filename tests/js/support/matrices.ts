// LAPACK's tests of a QR factorisation, in scalar complex arithmetic.
import { assert } from "vitest";
import { countOf, partsOf, ulpAt, unitRoundoff, valuesOf } from "./tensors.js";

/** The batch's matrices, each as a function from row and column to [re, im]. */
export function matricesOf(tensor) {
  const [values, [m, n]] = [valuesOf(tensor), tensor.shape.slice(-2)];
  const element = (place) =>
    partsOf(tensor.dtype) === 2 ? values.slice(2 * place, 2 * place + 2) : [values[place], 0];
  return Array.from({ length: countOf(tensor.shape.slice(0, -2)) }, (_, b) => (i, j) => element((b * m + i) * n + j));
}

/** The 1-norm of c - a b, where a has `inner` columns. */
function residual(rows, columns, inner, c, a?, b?) {
  let norm = 0;
  for (let j = 0; j < columns; j++) {
    let sum = 0;
    for (let i = 0; i < rows; i++) {
      let [re, im] = c(i, j);
      for (let k = 0; k < inner; k++) {
        const [[p, q], [r, s]] = [a(i, k), b(k, j)];
        re -= p * r - q * s;
        im -= p * s + q * r;
      }
      sum += Math.hypot(re, im);
    }
    norm = Math.max(norm, sum);
  }
  return norm;
}

/** `lapack`, if it has data, is the R that the result must match. */
export function checkQr({ q: allQ, r: allR, permutation }, input, lapack?) {
  const [[m, n], k, u] = [input.shape.slice(-2), allR.shape.at(-2), unitRoundoff(allR.dtype)];
  const [rs, qs, references] = [matricesOf(allR), allQ && matricesOf(allQ), lapack?.data && matricesOf(lapack)];
  matricesOf(input).forEach((unpermuted, index) => {
    const a = (i, j) => unpermuted(i, permutation ? permutation.data[index * n + j] : j);
    const [r, q] = [rs[index], qs?.[index]];
    const limit = 30 * Math.max(m, n) * u * residual(m, n, 0, a);
    for (let i = 1; permutation && i < Math.min(m, n); i++) {
      assert(Math.abs(r(i, i)[0]) <= Math.abs(r(i - 1, i - 1)[0]) + limit, `R's diagonal rises at ${i}`);
    }
    for (let i = 0; i < k; i++) {
      for (let j = 0; j < n; j++) {
        const [re, im] = r(i, j);
        assert(j > i || (im === 0 && (j === i || re === 0)), `R[${i}][${j}] is ${re} + ${im}i`);
        if (!references) continue;
        const [wantedRe, wantedIm] = references[index](i, j);
        // Half types compute in float32 and round once.
        const allowed = u > 2 ** -24 ? (limit / u) * 2 ** -24 + ulpAt(wantedRe, allR.dtype) : limit;
        assert(Math.hypot(re - wantedRe, im - wantedIm) <= allowed, `R[${i}][${j}] is ${re}; LAPACK has ${wantedRe}`);
      }
    }
    if (!q) return;
    assert(residual(m, n, k, a, q, r) <= limit, `matrix ${index}: QR is not A`);
    const adjoint = (i, j) => [q(j, i)[0], -q(j, i)[1]];
    const identity = (i, j) => [Number(i === j), 0];
    assert(residual(k, k, m, identity, adjoint, q) <= 30 * m * u, `matrix ${index}: Q is not orthonormal`);
  });
}
