import fc from "fast-check";
import { load } from "laneops";
import { describe, expect, test } from "vitest";
import { expectSameBits, noise } from "./support/tensors.js";

const ops = await load();

test("the mean of 2^24 equal values stays within its bound, channels first and last", () => {
  const value = Math.fround(0.1);
  const data = new Float32Array(2 ** 25).fill(value);
  const shape = [1, 2, 4096, 4096];
  for (const strides of [undefined, [2 ** 25, 1, 8192, 2]]) {
    const means = ops.globalAveragePool({ data, shape, strides }).data;
    expect(means).toHaveLength(2);
    for (const mean of means) expect(Math.abs(mean - value)).toBeLessThanOrEqual(33 * 2 ** -24 * value);
  }
});

describe("calibration", () => {
  const tensors = fc
    .tuple(
      fc.integer({ min: 1, max: 9 }),
      fc.integer({ min: 1, max: 70 }),
      fc.integer({ min: -20, max: 20 }),
      fc.constantFrom(0, 1, -3),
      fc.nat(),
    )
    .map(([rows, columns, exponent, shift, seed]) => {
      const { data, shape } = noise([rows, columns], Float32Array, seed);
      return { data: data.map((value) => (value + shift) * 10 ** exponent), shape };
    });
  const axes = fc.constantFrom(undefined, 0, 1, -1);

  test("a round trip through integers is within half a step", () => {
    const property = fc.property(
      tensors,
      axes,
      fc.constantFrom("int8", "uint8"),
      fc.boolean(),
      (x, axis, dtype, symmetric) => {
        const params = ops.calibrate(x, { dtype, axis, symmetric: symmetric && dtype === "int8" });
        const back = ops.dequantize(ops.quantize(x, params), params).data;
        const columns = x.shape[1];
        const step = (index) =>
          params.scales.data[axis === undefined ? 0 : axis === 0 ? Math.floor(index / columns) : index % columns];
        expect(
          x.data.findIndex((value, index) => !(Math.abs(back[index] - value) <= step(index) * (0.5 + 2 ** -14))),
        ).toBe(-1);
      },
    );
    fc.assert(property, { seed: 2027, numRuns: 300 });
  });

  test.each([97, 513, 5000])("the peak is found anywhere in a row of %i", (length) => {
    for (const Row of [Float32Array, Float64Array]) {
      for (const at of [0, length >> 1, length - 1]) {
        const row = new Row(length).fill(1).with(at, -254);
        expect(ops.calibrate(row).scales.data[0]).toBe(2);
      }
    }
  });

  test("parameters survive JSON and structured cloning exactly", () => {
    const dtypes = fc.constantFrom("int8", "uint8", "int32", "float8_e4m3fn", "float8_e5m2", "hifloat8");
    const property = fc.property(tensors, axes, dtypes, (x, axis, dtype) => {
      const params = ops.calibrate(x, { dtype, axis });
      const packed = ops.quantize(x, params);
      for (const stored of [JSON.parse(JSON.stringify(params)), structuredClone(params)]) {
        expectSameBits(ops.quantize(x, stored), packed);
        expectSameBits(ops.dequantize(packed, stored), ops.dequantize(packed, params));
      }
    });
    fc.assert(property, { seed: 2027, numRuns: 200 });
  });
});
