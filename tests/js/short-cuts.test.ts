// Kernels that WebAssembly alone has, or that it reaches at other lengths than the native targets do.
import { load } from "laneops";
import { expect, test } from "vitest";
import { ARRAYS, expectSameBits, gather, noise } from "./support/tensors.js";

const ops = await load();

test.each(["uint8", "uint16", "float32"])("%s pixels come apart into planes", (dtype) => {
  for (const channels of [2, 3, 4]) {
    for (const pixels of [16, 31, 32, 33, 63, 64, 65, 95, 1001]) {
      const data = ARRAYS[dtype].from({ length: channels * pixels }, (_, i) => i * 259);
      const x = { data, dtype, shape: [channels, pixels], strides: [1, channels], offset: 0 };
      expectSameBits(ops.copy(x), gather(x));
    }
  }
});

test("rows of every length keep their own scales", () => {
  const scales = Float32Array.of(0.5, 0.25, 2 ** -6, 2 ** -3, 2 ** -5);
  for (let length = 1; length <= 70; length++) {
    const scaleAt = (index) => scales[Math.floor(index / length)];
    const codes = Int8Array.from(noise([5, length]).data, (value) => value * 127);
    const x = ops.dequantize({ data: codes, shape: [5, length] }, { scales, axis: 0 });
    expect(x.data).toEqual(Float32Array.from(codes, (code, index) => code * scaleAt(index)));
    expect(ops.quantize(x, { scales, axis: 0 }).data).toEqual(codes);
  }
});

test("rows of every length have their own means", () => {
  for (const Row of [Float32Array, Float64Array]) {
    for (let length = 1; length <= 110; length++) {
      const data = Row.from({ length: 11 * length }, (_, i) => 1000 * Math.floor(i / length) + (i % length));
      const expected = Row.from({ length: 11 }, (_, row) => 1000 * row + (length - 1) / 2);
      expect(ops.mean({ data, shape: [11, length] }, { axis: 1 }).data).toEqual(expected);
    }
  }
});

test("one large 64-bit integer among small ones is cast exactly", () => {
  const edges = [51n, 52n, 53n, 62n].flatMap((bits) => [-1n, 0n, 1n].map((step) => (1n << bits) + step));
  for (const large of edges.flatMap((edge) => [edge, -edge])) {
    for (let at = 0; at < 17; at++) {
      const integers = BigInt64Array.from({ length: 17 }, (_, i) => (i === at ? large : BigInt(i - 8)));
      const floats = Float64Array.from(integers, Number);
      expect(ops.cast(integers, "float64").data).toEqual(floats);
      expect(ops.cast(floats, "int64").data).toEqual(BigInt64Array.from(floats, BigInt));
    }
  }
});
