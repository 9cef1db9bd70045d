// eigh and svd in WebAssembly, whose lanes and thresholds are not the native ones.
import { describe, expect, test } from "vitest";
import { BUILDS, loadBuild } from "./support/builds.js";
import { expectRefusal } from "./support/tensors.js";

const DTYPES = {
  float32: { Data: Float32Array, roundoff: 2 ** -24, far: 2 ** 110 },
  float64: { Data: Float64Array, roundoff: 2 ** -53, far: 2 ** 1000 },
};

const noise = (i, j) => ((Math.sin(12.9898 * (i + 1) + 78.233 * (j + 1)) * 43758.5453) % 1) * 0.9;

// The entries of each kind, and the power of `far` that scales it.
const KINDS = {
  random: [noise],
  zero: [() => 0],
  "rank one": [(i, j) => Math.sin(i + 1) * Math.sin(j + 1)],
  repeated: [(i, j) => (i === j ? 1 : 0) + 0.25],
  clustered: [(i, j, u) => (i === j ? 1 : 0) + 20 * u * noise(i, j)],
  graded: [(i, j) => noise(i, j) * 0.3 ** (i + j)],
  Wilkinson: [(i, j) => (i === j ? Math.abs((i % 21) - 10) : Number(i === j + 1))],
  huge: [noise, 1],
  tiny: [noise, -1],
};

function everyKind(dtype, m, n, symmetric) {
  const { Data, roundoff, far } = DTYPES[dtype];
  const kinds = Object.values(KINDS);
  const data = Data.from({ length: kinds.length * m * n }, (_, index) => {
    const [entry, power = 0] = kinds[Math.floor(index / (m * n))];
    const [i, j] = [Math.floor(index / n) % m, index % n];
    return (symmetric && i < j ? entry(j, i, roundoff) : entry(i, j, roundoff)) * far ** power;
  });
  return { data, shape: [kinds.length, m, n], dtype };
}

const matrixOf =
  ({ data, shape: [, m, n] }, index) =>
  (i, j) =>
    data[(index * m + i) * n + j];
const flipped = (entry) => (i, j) => entry(j, i);

function sum(count, term) {
  let total = 0;
  for (let i = 0; i < count; i++) total += term(i);
  return total;
}

const norm1 = (m, n, entry) => Math.max(...Array.from({ length: n }, (_, j) => sum(m, (i) => Math.abs(entry(i, j)))));
const skew = (m, n, q) => norm1(n, n, (i, j) => sum(m, (k) => q(k, i) * q(k, j)) - Number(i === j)) / m;

/** The values are in order, and LAPACK's ratios are below 30. An eigh has no `vh`. */
function expectDecomposition(a, { u, s, vh }) {
  const [count, m, n] = a.shape;
  const k = Math.min(m, n);
  const { roundoff, far } = DTYPES[a.dtype];
  for (const [index, [name, [, power = 0]]] of Object.entries(KINDS).slice(0, count).entries()) {
    const values = Array.from(s.data.subarray(index * k, (index + 1) * k), (value) => value / far ** power);
    expect(values).toEqual(values.toSorted((x, y) => (vh ? y - x : x - y)));
    const [given, left] = [matrixOf(a, index), matrixOf(u, index)];
    const right = vh ? matrixOf(vh, index) : flipped(left);
    const scaled = (i, j) => given(i, j) / far ** power;
    const error = norm1(m, n, (i, j) => scaled(i, j) - sum(k, (l) => left(i, l) * values[l] * right(l, j)));
    const residual = error === 0 ? 0 : error / norm1(m, n, scaled) / Math.max(m, n);
    const worst = Math.max(residual, skew(m, u.shape[2], left), vh ? skew(n, vh.shape[1], flipped(right)) : 0);
    expect(worst / roundoff, `${name} ${a.dtype} ${a.shape}`).toBeLessThan(30);
  }
}

describe.each(BUILDS)("the %s build", async (build) => {
  const ops = await loadBuild(build);

  test.each(Object.keys(DTYPES))("eigh passes LAPACK's ratios in %s", (dtype) => {
    for (const n of [1, 2, 3, 4, 5, 13, 14, 15, 16, 17, 42, 43, 67]) {
      const a = everyKind(dtype, n, n, true);
      const { values, vectors } = ops.eigh(a);
      expectDecomposition(a, { s: values, u: vectors });
      expect(ops.eigh(a, { mode: "values" })).toEqual({ values });
    }
  });

  test.each(Object.keys(DTYPES))("svd passes LAPACK's ratios in %s", (dtype) => {
    const squares = [1, 2, 3, 4, 13, 14, 15, 16, 17, 40, 41, 65].map((n) => [n, n]);
    for (const [m, n] of [...squares, [5, 3], [2, 12], [13, 4], [30, 47], [600, 9], [20, 300]]) {
      const a = everyKind(dtype, m, n, false);
      const result = ops.svd(a);
      expectDecomposition(a, result);
      expect(ops.svd(a, { mode: "values" })).toEqual({ s: result.s });
      if (m !== n && m * n < 2000) expectDecomposition(a, ops.svd(a, { mode: "complete" }));
    }
  });

  test("a matrix that is not finite spoils no other", () => {
    for (const n of [3, 20]) {
      const a = everyKind("float64", n, n, true);
      const expected = [ops.eigh(a), ops.svd(a)];
      a.data[n * n + n] = Number.NaN;
      a.data[5 * n * n] = Number.POSITIVE_INFINITY;
      for (const { data, shape } of expected.flatMap(Object.values)) {
        const size = data.length / shape[0];
        data.fill(Number.NaN, size, 2 * size).fill(Number.NaN, 5 * size, 6 * size);
      }
      expect([ops.eigh(a), ops.svd(a)]).toEqual(expected);
    }
  });

  test("a batch that is streamed in pieces has the bits of its plan", () => {
    const data = Float64Array.from({ length: 4001 * 36 }, (_, index) => noise(index, 0));
    const a = { data, shape: [4001, 6, 6] };
    const plan = ops.plan.svd(ops.upload(a));
    const { u, s, vh } = ops.svd(a);
    for (const [key, { data }] of Object.entries({ u, s, vh })) {
      expect(Buffer.from(plan.run()[key].read().data.buffer).equals(Buffer.from(data.buffer))).toBe(true);
    }
  });

  test("integers give floats, and what has no decomposition is refused", () => {
    const { s } = ops.svd({ data: new Int8Array([0, -4, 3, 0]), shape: [2, 2] });
    expect(s).toEqual({ data: new Float32Array([4, 3]), shape: [2], dtype: "float32" });
    expectRefusal(() => ops.eigh([[1, 2, 3]]), "square");
    expectRefusal(() => ops.svd([1, 2, 3]), "rank 1");
    expectRefusal(() => ops.svd([[1]], { mode: "full" }), "complete");
    expectRefusal(() => ops.svd({ data: new Float32Array(2), shape: [1, 1], dtype: "complex64" }), "complex64");
  });
});

test("two threads give the same bits", async () => {
  const [one, two] = [await loadBuild(BUILDS.at(-1)), await loadBuild(BUILDS.at(-1), { threads: 2 })];
  const a = { data: Float32Array.from({ length: 260 * 260 }, (_, i) => noise(i % 260, i)), shape: [260, 260] };
  const bytes = (result) => Buffer.concat(Object.values(result).map(({ data }) => Buffer.from(data.buffer)));
  for (const op of ["eigh", "svd"]) expect(bytes(two[op](a)).equals(bytes(one[op](a)))).toBe(true);
  two.dispose();
});
