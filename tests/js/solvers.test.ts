// lstsq, solve and cholesky through JavaScript. The conformance vectors hold their values against LAPACK's.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "laneops";
import { describe, expect, test } from "vitest";
import { ROOT, runModule } from "./support/node.js";
import { expectRefusal, expectSameBits, noise, readAll } from "./support/tensors.js";

const ops = await load();

const range = (count, first = 0) => Array.from({ length: count }, (_, i) => first + i);
const tensor = (Type, rows) => ({ data: Type.from(rows.flat()), shape: [rows.length, rows[0].length] });

function expectNear(actual, expected, share) {
  expect(actual.length).toBe(expected.length);
  for (const [i, wanted] of expected.entries()) {
    expect(Math.abs(actual[i] - wanted), `entry ${i} is ${actual[i]}`).toBeLessThanOrEqual(share * Math.abs(wanted));
  }
}

describe("lstsq", () => {
  const years = range(21, 2000);
  // Each row has the entries of a, and then that of b.
  test.each([
    [
      "timestamps",
      Float64Array,
      range(3).map((i) => [1, 1.7e12 + 60000 * i, 10 + i]),
      [10 - 1.7e12 / 60000, 1 / 60000],
      2,
    ],
    [
      "a cubic in years",
      Float64Array,
      years.map((t) => [1, t, t * t, t ** 3, (t - 2010) ** 3]),
      [-8120601000, 12120300, -6030, 1],
      4,
    ],
    ["float32 years", Float32Array, years.map((t) => [1, t, t - 1990]), [-1990, 1], 2],
    ["integer years", Int16Array, years.map((t) => [1, t, t - 1990]), [-1990, 1], 2],
    ["many float32 rows", Float32Array, range(100_000).map((i) => [1, i % 100, 50 + 2 * (i % 100)]), [50, 2], 2],
    ["dependent columns", Float64Array, range(4, 1).map((i) => [1, i, 1 + i, 3 * i]), [-1, 2, 1], 2],
    [
      "those beside a large one",
      Float64Array,
      range(9).map((i) => [1, 1e5 * i * i, i, 1 + i, 3 * i + 2 * i * i]),
      [-1, 2e-5, 2, 1],
      3,
    ],
    [
      "wide timestamps",
      Float64Array,
      range(2).map((i) => [1, 1, 1.7e12 + 60000 * i, 10 + i]),
      [5 - 1.7e12 / 120000, 5 - 1.7e12 / 120000, 1 / 60000],
      2,
    ],
  ])("fits %s", (_, Type, rows, expected, expectedRank) => {
    const a = tensor(
      Type,
      rows.map((row) => row.slice(0, -1)),
    );
    const b = Type.from(rows, (row) => row.at(-1));
    const { x, rank } = ops.lstsq(a, b);
    expect([rank, x.dtype]).toEqual([expectedRank, Type === Float32Array ? "float32" : "float64"]);
    expectNear(x.data, expected, 2e-7);
    if (rows.length > 100) return;
    const batch = ops.lstsq(ops.expand(a, [20, ...a.shape]), ops.expand(b, [20, b.length]));
    expect(batch.rank.data[19]).toBe(expectedRank);
    expectNear(batch.x.data.slice(-expected.length), expected, 2e-7);
  });

  test("the rank does not depend on the row count", () => {
    const rows = 2 ** 23;
    const { x, rank } = ops.lstsq(
      { data: new Float32Array(rows).fill(1), shape: [rows, 1] },
      new Float32Array(rows).fill(5),
    );
    expect([...x.data, rank]).toEqual([5, 1]);
  });

  test("a long row takes a few times its own memory, with the input and the result", async () => {
    const a = { data: new Float64Array(2_000_000).fill(2), shape: [1, 2_000_000] };
    for (const [call, expected] of [
      [(own) => own.lstsq(a, [8e6]).x, 2],
      [(own) => own.qr(a, { pivoting: true }).r, 2],
    ]) {
      const own = await load();
      expect(call(own).data[77]).toBeCloseTo(expected, 9);
      expect(own.info().heapBytes).toBeLessThan(5 * a.data.byteLength);
    }
  });

  test("rss and covariance have an entry for each column of b", () => {
    const a = range(4).map((t) => [1, t]);
    const { rss, covariance } = ops.lstsq(
      a,
      [
        [1, 2],
        [2, 4],
        [2, 4],
        [4, 8],
      ],
      { covariance: true },
    );
    expect([rss.shape, covariance.shape]).toEqual([[2], [2, 2, 2]]);
    expectNear(rss.data, [0.7, 2.8], 1e-13);
    expectNear(covariance.data, [0.245, -0.105, -0.105, 0.07, 0.98, -0.42, -0.42, 0.28], 1e-13);
    expect(Object.keys(ops.lstsq(a, [1, 2, 2, 4]))).toEqual(["x", "rank"]);
  });

  test("a short rank leaves rss, and makes the covariance NaN", () => {
    const { rss, covariance } = ops.lstsq(
      [
        [1, 1],
        [1, 1],
        [1, 1],
      ],
      [1, 2, 3],
      { covariance: true },
    );
    expectNear(rss.data, [2], 1e-14);
    expect([...covariance.data]).toEqual([NaN, NaN, NaN, NaN]);
  });

  test("an earlier result can be `out`", () => {
    const out = ops.lstsq(
      [
        [1, 0],
        [0, 1],
        [0, 0],
      ],
      [1, 2, 3],
      { covariance: true },
    );
    expect(
      ops.lstsq(
        [
          [2, 0],
          [0, 0],
          [0, 0],
        ],
        [6, 0, 4],
        { covariance: true, out },
      ),
    ).toBe(out);
    expect([...out.x.data, out.rank, ...out.rss.data]).toEqual([3, 0, 1, 16]);
  });
});

describe("solve and cholesky", () => {
  const definite = (count, n) => {
    const a = noise([count, n, n], Float64Array);
    for (let i = 0; i < count * n; i++) a.data[i * n + (i % n)] = 4 * n;
    return a;
  };

  test("plain numbers take the dtype of a tensor beside them", () => {
    const a = tensor(Float32Array, [
      [2, 1],
      [1, 3],
    ]);
    expect(ops.solve(a, [4, 7])).toEqual({ data: Float32Array.of(1, 2), shape: [2], dtype: "float32" });
    expect(ops.solve([[2]], [3]).dtype).toBe("float64");
    expect(ops.solve(tensor(Uint8Array, [[2]]), [-600]).data).toEqual(Float32Array.of(-300));
  });

  test("a bad matrix is NaN throughout, and spoils no other", () => {
    const a = [
      [
        [1, 2],
        [2, 4],
      ],
      [
        [4, 2],
        [2, 10],
      ],
    ];
    expect([
      ...ops.solve(a, [
        [1, 1],
        [6, 12],
      ]).data,
    ]).toEqual([NaN, NaN, 1, 1]);
    expect([...ops.cholesky(a).data]).toEqual([NaN, NaN, NaN, NaN, 2, 0, 1, 3]);
  });

  test.each([
    [40_000, 3],
    [3, 150],
  ])("%i of side %i give the same bits as a call, a plan and in place", (count, n) => {
    const [a, b] = [definite(count, n), noise([count, n], Float64Array)];
    for (const [name, args] of [
      ["solve", [a, b]],
      ["cholesky", [a]],
    ]) {
      const expected = ops[name](...args);
      expect(expected.data.every(Number.isFinite)).toBe(true);
      const plan = ops.plan[name](...args.map((x) => ops.upload(x)));
      expectSameBits(readAll(plan.run()), expected);
      plan.dispose();
      const out = ops.copy(args.at(-1));
      expectSameBits(ops[name](...args.slice(0, -1), out, { out }), expected);
    }
  });

  test("refusals name the cause", () => {
    expectRefusal(() => ops.solve([[1, 2]], [1]), "square");
    expectRefusal(() => ops.solve([[1]], [1, 2]), "b has shape");
    expectRefusal(() => ops.cholesky([1, 2]), "rank 1");
    expectRefusal(() => ops.cholesky([[1]], { upper: true }), "upper");
  });
});

test("the regression example has NumPy's coefficients, standard errors and R²", async () => {
  const source = readFileSync(join(ROOT, "examples/regression.ts"), "utf8");
  expect((await runModule(source)).split("\n")).toEqual([
    "constant: -16784.85 ± 704.47",
    "per m²: 2.94 ± 0.04",
    "per year: 8.33 ± 0.35",
    "R² = 0.9990",
    "",
  ]);
});
