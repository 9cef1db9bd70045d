// A large plain call passes through WebAssembly memory in pieces. A plan on resident tensors does not.
import fc from "fast-check";
import { load } from "laneops";
import { describe, expect, test } from "vitest";
import { bytesOf, countOf, expectRefusal, expectSameBits, noise, readAll } from "./support/tensors.js";

const whole = await load();
const ramp = (length) => Float32Array.from({ length }, (_, index) => 0.001 * (1 + (index % 97)));
const perAxis = (shape, axis) => ({
  scales: ramp(shape.at(axis)),
  zeroPoints: new Int8Array(shape.at(axis)).map((_, i) => i),
  axis,
});

const CASES = [
  ["sqrt", [1_500_001]],
  ["cast", [3, 500_009], "bfloat16"],
  ["copy", [1201, 1203]],
  ["expand", [1, 1031], [3, 500, 1031]],
  ["expand", [700_001, 1], [700_001, 3]],
  ["expand", [1_000_003], [2, -1]],
  ["quantize", [1_500_001], { scales: 0.01, dtype: "float8_e4m3fn" }],
  ["quantize", [1201, 1203], perAxis([1201, 1203], 0)],
  ["quantize", [1201, 1203], perAxis([1201, 1203], -1)],
  ["quantize", [2, 3, 500, 501], perAxis([2, 3], 1)],
  ["quantize", [2, 700_001], perAxis([2, 700_001], 1)],
  ["calibrate", [1201, 1203], { axis: 0, dtype: "uint8" }],
  ["globalAveragePool", [15, 2049, 7, 7]],
  ["globalAveragePool", [37, 3, 200, 101]],
  ["mean", [1201, 1203], { axis: 1 }],
  ["mean", [4097, 3, 5, 21], { axis: [-1, 2] }],
  ["qr", [50_001, 4, 4]],
  ["qr", [3, 417, 20, 17], { pivoting: true }],
  ["qr", [85, 100, 90], { mode: "r" }],
  ["lstsq", [40_001, 8, 3], noise([40_001, 8])],
];

test.each(CASES)("%s of %j gives the bits of the whole, in little memory", async (op, shape, ...rest) => {
  const [ops, x] = [await load(), noise(shape)];
  const resident = whole.upload(x);
  const plan = whole.plan[op](resident, ...rest.map((argument) => (argument.data ? whole.upload(argument) : argument)));
  expectSameBits(ops[op](x, ...rest), readAll(plan.run()));
  expect(ops.info().heapBytes).toBeLessThan(2 ** 22);
  plan.dispose();
  resident.dispose();
});

test("a batch gives the same bits in pieces as whole, whatever its shape", () => {
  const { data } = noise([2 ** 22]);
  const item = fc.oneof(
    fc.tuple(
      fc.constant("globalAveragePool"),
      fc.tuple(fc.constantFrom(1, 2, 3, 7, 56, 300), fc.integer({ min: 1, max: 300 })),
    ),
    fc.tuple(fc.constant("qr"), fc.tuple(fc.constantFrom(2, 5, 16, 40, 400), fc.integer({ min: 1, max: 22 }))),
  );
  const dtypes = fc.constantFrom("float32", "float16", "float64");
  const property = fc.property(
    item,
    dtypes,
    fc.integer({ min: 1, max: 40 }),
    fc.nat(),
    ([op, tail], dtype, channels, seed) => {
      const elements = op === "qr" ? 150_000 + (seed % 100_000) : 500_000 + (seed % 3_000_000);
      const shape = [Math.max(Math.floor(elements / countOf([channels, ...tail])), 1), channels, ...tail];
      const x = whole.cast({ data, shape, offset: 0 }, dtype);
      const resident = whole.upload(x);
      const plan = whole.plan[op](resident);
      expectSameBits(whole[op](x), readAll(plan.run()));
      plan.dispose();
      resident.dispose();
    },
  );
  fc.assert(property, { seed: 2027, numRuns: 100 });
});

test("views with gaps, and resident tensors, are walked in step", () => {
  const view = { ...noise([700, 1000]), shape: [700, 500], strides: [-1000, 2], offset: 699_001 };
  const [resident, out] = [whole.upload(view), whole.alloc([700, 500], "float64")];
  const expected = whole.plan.cast(resident, "float64").run().read();
  expectSameBits(whole.cast(resident, "float64"), expected);
  expectSameBits(whole.copy(view, { out }).read(), expected);
  const padded = { data: new Float64Array(700 * 503), shape: [700, 500], strides: [503, 1] };
  expectSameBits(whole.copy(whole.copy(view, { out: padded })), expected);
  expect(padded.data[500]).toBe(0);
});

describe("an input is read before an output that overlaps it is written", () => {
  const length = 600_000;

  test.each([0, 1, -1, 300_000])("shifted by %i", (shift) => {
    for (const run of [whole.sqrt, (...args) => whole.plan.sqrt(...args).run()]) {
      const data = noise([2 * length]).data.map(Math.abs);
      const [x, out] = [data.subarray(1, 1 + length), data.subarray(1 + shift, 1 + shift + length)];
      const expected = whole.sqrt(x).data;
      expect(bytesOf(run(x, { out })).equals(bytesOf(expected))).toBe(true);
    }
  });

  test("through two objects for one shared buffer", () => {
    const data = new Float32Array(new SharedArrayBuffer(4 * (length + 1)));
    data.set(noise([length]).data);
    const expected = data.slice(0, length);
    const out = whole.copy(data.subarray(0, length), { out: structuredClone(data).subarray(1) });
    expect(bytesOf(out).equals(bytesOf(expected))).toBe(true);
  });

  test("when the input is the scales", () => {
    const [x, scales] = [noise([1000, 1000]), ramp(1000)];
    const expected = whole.quantize(x, { scales, axis: 1 }).data;
    const out = new Int8Array(1_000_000);
    const inside = new Float32Array(out.buffer, 0, 1000);
    inside.set(scales);
    expect(bytesOf(whole.quantize(x, { scales: inside, axis: 1, out })).equals(bytesOf(expected))).toBe(true);
  });
});

test("a refusal comes before the first piece", () => {
  const out = new Int8Array(1_000_000).fill(7);
  expectRefusal(() => whole.quantize(noise([1000, 1000]), { scales: ramp(999), axis: 0, out }), /scales/);
  expect(out.every((value) => value === 7)).toBe(true);
});

test("quantizing, casting and rooting 1 GiB grows the heap by under 16 MiB", async () => {
  const ops = await load();
  const before = ops.info().heapBytes;
  const x = new Float32Array(2 ** 28);
  x[x.length - 1] = 9;
  const out = new Int8Array(x.length);
  expect(ops.quantize(x, { scales: 0.5, out }).at(-1)).toBe(18);
  expect(ops.cast(x, "int8", { out }).at(-1)).toBe(9);
  const tail = x.subarray(-(2 ** 24));
  expect(ops.sqrt(tail, { out: tail }).at(-1)).toBe(3);
  expect(ops.info().heapBytes - before).toBeLessThan(2 ** 24);
});
