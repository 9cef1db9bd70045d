import fc from "fast-check";
import { load } from "laneops";
import { describe, expect, test } from "vitest";
import { countOf, expectRefusal, expectSameBits, noise, readAll, valuesOf } from "./support/tensors.js";

const ops = await load();

const sum = (row) => row.reduce((total, x) => total + x, 0);
const mean = (row) => sum(row) / row.length;
const meanSquare = (row) => mean(row.map((x) => x * x));
const centered = (row, center = mean(row)) => row.map((x) => x - center);
const over = (row, divisor) => row.map((x) => x / divisor);
const largest = (row) => row.reduce((a, b) => Math.max(a, b));
const smallest = (row) => row.reduce((a, b) => Math.min(a, b));

// What each call makes of one row.
const REFERENCES = {
  sum,
  mean,
  max: largest,
  min: smallest,
  norm: (row) => Math.sqrt(meanSquare(row) * row.length),
  variance: (row) => meanSquare(centered(row)),
  argmax: (row) => row.indexOf(largest(row)),
  argmin: (row) => row.indexOf(smallest(row)),
  softmax: (row) => over(row.map(Math.exp), sum(row.map(Math.exp))),
  normalize: (row) => over(row, REFERENCES.norm(row) || 1),
  layerNorm: (row) => over(centered(row), Math.sqrt(REFERENCES.variance(row) + 1e-5)),
  rmsNorm: (row) => over(row, Math.sqrt(meanSquare(row) + 1e-6)),
};

// Matrices by rows or by columns, and their rows as numbers.
const matrices = fc
  .tuple(
    fc.constantFrom("float32", "float64", "float16", "bfloat16", "int8", "uint8", "int32"),
    fc.oneof(fc.integer({ min: 1, max: 70 }), fc.constantFrom(300, 1000, 17_001)),
    fc.integer({ min: 1, max: 40 }),
    fc.boolean(),
    fc.nat(),
  )
  .map(([dtype, length, most, byColumns, seed]) => {
    const count = Math.min(most, Math.ceil(20_000 / length));
    const { data } = ops.cast(
      noise([count * length], Float32Array, seed).data.map((x) => 9 * x + 2),
      dtype,
    );
    const x = { data, dtype, shape: [count, length], strides: byColumns ? [1, count] : [length, 1] };
    const values = valuesOf(x);
    return { x, rows: Array.from({ length: count }, (_, i) => values.slice(i * length, (i + 1) * length)) };
  });

test.each(Object.keys(REFERENCES))("%s matches its reference", (op) => {
  const property = fc.property(matrices, ({ x, rows }) => {
    const dtype = op.startsWith("arg") || x.dtype === "float64" ? undefined : "float32";
    const actual = valuesOf(ops[op](x, { axis: 1, ...(dtype && { dtype }) }));
    const expected = rows.flatMap((row) => REFERENCES[op](row));
    const floor = op === "softmax" ? 0 : 4;
    const tolerance = x.dtype === "float64" ? 1e-11 : 1e-5;
    expect(actual.length).toBe(expected.length);
    expect(expected.findIndex((y, i) => !(Math.abs(actual[i] - y) <= tolerance * (Math.abs(y) + floor)))).toBe(-1);
  });
  fc.assert(property, { seed: 2027, numRuns: 40 });
});

test("topk is the start of a stable sort", () => {
  const property = fc.property(matrices, fc.nat(100), fc.boolean(), ({ x, rows }, most, largest) => {
    const k = Math.min(most, x.shape[1]);
    const orders = rows.map((row) =>
      [...row.keys()].sort((a, b) => (row[a] - row[b]) * (largest ? -1 : 1)).slice(0, k),
    );
    const { values, indices } = ops.topk(x, k, { largest });
    expect(valuesOf(indices)).toEqual(orders.flat());
    expect(valuesOf(values)).toEqual(orders.flatMap((order, i) => order.map((index) => rows[i][index])));
  });
  fc.assert(property, { seed: 2027, numRuns: 80 });
});

test("without an axis, argmax and argmin count in row-major order, whatever the strides", () => {
  const shapes = fc.array(fc.constantFrom(1, 2, 3, 17, 150), { minLength: 1, maxLength: 4 });
  const property = fc.property(shapes, fc.nat(), fc.boolean(), (shape, seed, isBroadcast) => {
    fc.pre(countOf(shape) < 100_000);
    // Column-major, with every other axis reversed, and with many ties.
    const strides = shape.map((_, axis) => countOf(shape.slice(0, axis)) * (-1) ** (axis + seed));
    if (isBroadcast) strides[seed % shape.length] = 0;
    const offset = sum(shape.map((extent, axis) => Math.max(-strides[axis], 0) * (extent - 1)));
    const data = noise(shape, Float32Array, seed).data.map((x, _, all) => Math.round((x * all.length) / 20));
    const x = { data, shape, strides, offset, dtype: "float32" };
    for (const op of ["argmax", "argmin"]) expect(ops[op](x).data[0]).toBe(REFERENCES[op](valuesOf(x)));
  });
  fc.assert(property, { seed: 2027, numRuns: 80 });
});

test.each([
  ["sum", "uint8", "int64"],
  ["sum", "bool", "int64"],
  ["sum", "uint64", "uint64"],
  ["sum", "float8_e5m2", "float32"],
  ["sum", "complex64", "complex64"],
  ["max", "uint16", "uint16"],
  ["norm", "complex128", "float64"],
  ["variance", "int64", "float64"],
  ["argmin", "float64", "int32"],
  ["softmax", "int8", "float32"],
  ["layerNorm", "bfloat16", "bfloat16"],
])("%s of %s gives %s", (op, from, to) => {
  expect(ops[op](ops.cast([1, 0, 1], from)).dtype).toBe(to);
});

test("integers sum exactly, and a float result does not wrap", () => {
  expect(ops.toArray(ops.sum(BigInt64Array.of(2n ** 62n, 1n)))).toBe(2n ** 62n + 1n);
  expect(ops.toArray(ops.sum(new Uint8Array(2 ** 25).fill(255)))).toBe(255n * 2n ** 25n);
  expect(ops.toArray(ops.sum(BigInt64Array.of(2n ** 62n, 2n ** 62n), { dtype: "float64" }))).toBe(2 ** 63);
});

test("infinities and NaNs among halves stay in their own row or column", () => {
  const data = new Float32Array(40 * 40).fill(0.5);
  [data[41], data[82], data[123], data[124]] = [Number.NaN, -Infinity, Infinity, -Infinity];
  for (const dtype of ["float16", "bfloat16"]) {
    const x = ops.cast({ data, shape: [40, 40] }, dtype);
    expect(ops.toArray(ops.mean(x, { axis: 1 })).slice(0, 5)).toEqual([0.5, Number.NaN, -Infinity, Number.NaN, 0.5]);
    expect(ops.toArray(ops.sum(x, { axis: 0 })).slice(1, 6)).toEqual([Number.NaN, -Infinity, Infinity, -Infinity, 20]);
  }
});

test("weight and bias may be plain numbers, and broadcast to the normalized axes", () => {
  const x = { data: Float32Array.of(1, 3, 3, 1), shape: [1, 2, 2] };
  const y = ops.layerNorm(x, { axis: 1, weight: [2, 3], bias: 10, epsilon: 0 });
  expect(y).toEqual({ data: Float32Array.of(8, 13, 12, 7), shape: [1, 2, 2], dtype: "float32" });
  expect(ops.toArray(ops.rmsNorm([2, -2], { weight: [2, 3], epsilon: 0 }))).toEqual([2, -3]);
});

test("a refusal names its cause", () => {
  const x = noise([2, 3]);
  expectRefusal(() => ops.max(noise([2, 0]), { axis: 1 }), /at least one element/);
  expectRefusal(() => ops.sum(x, { dtype: "int32" }), /dtype is int32/);
  expectRefusal(() => ops.topk(x, 4), /k is 4; expected 0 to 3/);
  expectRefusal(() => ops.topk(x, 1.5), /\bk\b/);
  expectRefusal(() => ops.argmax(x, { axis: [0, 1] }), /axis/);
  expectRefusal(() => ops.softmax(ops.cast(x, "complex64")), /complex64/);
  expectRefusal(() => ops.layerNorm(x, { weight: [1, 2] }), /weight has shape/);
  expectRefusal(() => ops.rmsNorm(x, { bias: 1 }), /bias/);
  expectRefusal(() => ops.rmsNorm(x, { epsilon: -1 }), /epsilon/);
});

describe("a large call streams, with the bits of the whole", () => {
  const rows = noise([32, 150_001]);
  const padded = { ...noise([4000, 1024]), shape: [4000, 1001], strides: [1024, 1] };
  test.each([
    ["globalAveragePool", noise([1, 16, 512, 512])],
    ["mean", rows, { axis: 1 }],
    ["sum", padded, { axis: 1 }],
    ["sum", noise([300, 128, 101]), { axis: 1 }],
    ["variance", padded, { axis: 1, keepDims: true }],
    ["argmax", rows, { axis: 1 }],
    ["topk", rows, 10],
    ["softmax", rows],
    ["layerNorm", padded, { weight: noise([1001]), bias: noise([1001]) }],
  ])("%s", async (op, x, ...rest) => {
    const fresh = await load();
    const storage = ops.upload(x.data);
    const plan = ops.plan[op](storage.view({ shape: x.shape, strides: x.strides }), ...rest);
    expectSameBits(fresh[op](x, ...rest), readAll(plan.run()));
    expect(fresh.info().heapBytes).toBeLessThan(x.data.byteLength / 2);
    plan.dispose();
    storage.dispose();
  });
});
