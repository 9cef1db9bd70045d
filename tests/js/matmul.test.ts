import { load } from "laneops";
import { describe, expect, test } from "vitest";
import { BUILDS, loadBuild } from "./support/builds.js";
import { expectRefusal, expectSameBits, noise } from "./support/tensors.js";

const ops = await load();
const transposeB = true;

/** Compares with the product of the rows of two matrices, in float64. */
function expectProduct(actual, a, b, label, unit = 2 ** -24) {
  const [[m, k], [n]] = [a.shape, b.shape];
  expect(actual.shape, label).toEqual([m, n]);
  for (let index = 0; index < m * n; index++) {
    let [sum, size] = [0, 0];
    for (let i = 0; i < k; i++) {
      const term = a.data[Math.floor(index / n) * k + i] * b.data[(index % n) * k + i];
      sum += term;
      size += Math.abs(term);
    }
    if (!(Math.abs(actual.data[index] - sum) <= 32 * unit * size)) expect(actual.data[index], label).toBe(sum);
  }
}

const SIZES = [
  [1, 37, 64],
  [3, 21, 333],
  [13, 19, 97],
  [9, 26, 1061],
  [70, 67, 40],
];

describe.each(BUILDS)("the %s build", async (build) => {
  const ops = await loadBuild(build);

  const KINDS = [
    undefined,
    { dtype: "int8" },
    { dtype: "int8", blockSize: 32 },
    { dtype: "uint8" },
    { dtype: "int4" },
    { dtype: "int4", blockSize: [2, 20] },
    { dtype: "uint4", blockSize: 64 },
    { dtype: "float4_e2m1" },
    { dtype: "float8_e4m3fn" },
    { dtype: "bit" },
  ];

  test("every pair of kinds gives the product of the dequantized values", () => {
    for (const [m, n, k] of SIZES) {
      const inEveryKind = (x) => KINDS.map((kind) => (kind ? ops.compress(x, kind) : x));
      const withValues = (x, index) => [x, x.codes ? ops.dequantize(x) : x, JSON.stringify(KINDS[index])];
      const rights = inEveryKind(noise([n, k], Float32Array, 2)).map(withValues);
      for (const [a, aValues, aName] of inEveryKind(noise([m, k])).map(withValues)) {
        for (const [b, bValues, bName] of rights) {
          expectProduct(ops.matmul(a, b, { transposeB }), aValues, bValues, `${aName} by ${bName}, ${[m, n, k]}`);
        }
      }
    }
  });

  test("integers give exact sums", () => {
    const dtypes = ["int8", "uint8", "int4", "uint4", "bit"];
    const codes = (shape, dtype, seed) =>
      ops.quantize(noise(shape, Float32Array, seed), { dtype, scales: dtype.endsWith("8") ? 1 / 260 : 1 / 17 });
    for (const [m, n, k] of SIZES) {
      for (const a of dtypes.map((dtype) => codes([m, k], dtype, 1))) {
        for (const b of dtypes.map((dtype) => codes([n, k], dtype, 2))) {
          const product = ops.matmul(a, b, { transposeB });
          expect(product.dtype).toBe("int32");
          expectProduct(product, ops.cast(a, "int32"), ops.cast(b, "int32"), `${a.dtype} by ${b.dtype}`, 0);
        }
      }
    }
  });

  test.each([
    [-128, -128],
    [255, 127],
    [127, 255],
    [255, 255],
    [-128, 255],
  ])("%i by %i does not saturate", (x, y) => {
    const k = 1027;
    const full = (rows, value) => ({
      data: new (value > 127 ? Uint8Array : Int8Array)(rows * k).fill(value),
      shape: [rows, k],
    });
    for (const m of [1, 13]) {
      expect(new Set(ops.matmul(full(m, x), full(19, y), { transposeB }).data)).toEqual(new Set([k * x * y]));
    }
  });

  test("floats, in either layout", () => {
    for (const [m, n, k] of [...SIZES, [2, 2, 2], [4, 4, 4], [5, 3, 7], [70, 3, 3]]) {
      for (const Type of [Float32Array, Float64Array]) {
        const [a, b] = [noise([m, k], Type), noise([n, k], Type, 2)];
        const unit = Type === Float32Array ? 2 ** -24 : 2 ** -53;
        expectProduct(ops.matmul(a, b, { transposeB }), a, b, "by rows", unit);
        expectProduct(ops.matmul(a, ops.copy({ ...b, shape: [k, n], strides: [1, k] })), a, b, "by columns", unit);
      }
    }
  });
});

test("vectors and batches follow NumPy", () => {
  const square = [
    [1, 2],
    [3, 4],
  ];
  expect(ops.toArray(ops.matmul([1, 2], [3, 4]))).toBe(11);
  expect(ops.toArray(ops.matmul([1, 1], square))).toEqual([4, 6]);
  expect(ops.toArray(ops.matmul(square, [1, 1], { bias: 10 }))).toEqual([13, 17]);
  expect(ops.toArray(ops.matmul([[[1, 0]], [[0, 1]]], square, { bias: [10, 20] }))).toEqual([[[11, 22]], [[13, 24]]]);
  expect(ops.matmul(noise([2, 1, 3, 4]), noise([5, 4, 6])).shape).toEqual([2, 5, 3, 6]);
  expect(ops.toArray(ops.matmul([{ re: 0, im: 1 }], [{ re: 1, im: 2 }]))).toEqual({ re: -2, im: 1 });
});

test("dtypes promote, and plain numbers are weak", () => {
  const bytes = Int8Array.of(100, 100);
  const halves = ops.cast([1, 2], "float16");
  const dtypeOf = (...args) => ops.matmul(...args).dtype;
  expect(ops.matmul(bytes, [100, 27]).data).toEqual(Int32Array.of(12700));
  expect(dtypeOf([1, 2], [3, 4], { bias: 1 })).toBe("float64");
  expect(dtypeOf([[1, 2]], [3, 4], { bias: Float32Array.of(1) })).toBe("float32");
  expect(ops.toArray(ops.matmul(bytes, [300, 1], { dtype: "float32" }))).toBe(30100);
  expectRefusal(() => ops.matmul(bytes, [300, 1]), /int8 cannot hold/);
  expect(dtypeOf(bytes, [0.5, 1])).toBe("float32");
  expect(dtypeOf(bytes, bytes, { bias: 0.5 })).toBe("float32");
  expect(dtypeOf(halves, [1, 2], { bias: 1 })).toBe("float16");
  expect(dtypeOf(halves, ops.compress([1, 2]))).toBe("float32");
  expect(dtypeOf(Float64Array.of(1, 2), ops.compress([1, 2]))).toBe("float64");
  expectRefusal(() => ops.matmul(Int32Array.of(1), Int32Array.of(1)), /a has dtype int32.*cast it/);
  expectRefusal(() => ops.matmul(bytes, [1, 2, 3]), /a has shape \[2\] and b has \[3\]/);
  expectRefusal(() => ops.matmul(bytes, { codes: bytes, scales: [1, 2], blockSize: 2 }), /b.scales has shape \[2\]/);
});

test("a call that is streamed in pieces has the bits of a plan", () => {
  const index = noise([9001, 130], Float32Array, 2);
  const query = noise([130]);
  const calls = [
    [query, index, { transposeB, bias: noise([9001]) }],
    [index, query],
    [noise([3, 130]), ops.compress(index), { transposeB }],
    [ops.compress(index, { blockSize: 32 }), ops.compress(query)],
    [noise([3001, 3, 130]), noise([130, 5]), { bias: noise([5]) }],
    [noise([60_001, 4]), noise([4, 4])],
    [noise([301, 3, 130]), noise([301, 130, 9])],
  ];
  for (const args of calls) {
    const plan = ops.plan.matmul(...args.map((x) => (x.data ? ops.upload(x) : x)));
    expectSameBits(ops.matmul(...args), plan.run().read());
  }
});
