import { readFileSync } from "node:fs";
import { load } from "laneops";
import { describe, expect, test } from "vitest";
import { ARRAYS } from "./support/tensors.js";

const ops = await load();
const PACKED = ["int4", "uint4", "float4_e2m1", "bit"];

function gaussian(...shape) {
  let state = 1;
  const uniform = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const draw = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  return { data: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, draw), shape };
}

function decibels({ data: exact }, { data: back }) {
  const energy = (term) => exact.reduce((sum, _, i) => sum + term(i) ** 2, 0);
  return 10 * Math.log10(energy((i) => exact[i]) / energy((i) => back[i] - exact[i]));
}

const roundTrip = (x, params, to) => ops.dequantize(ops.quantize(x, params), { ...params, to });
const sameBytes = (a, b) => expect(Buffer.from(a.data.buffer).equals(Buffer.from(b.data.buffer))).toBe(true);

describe("calibrate", () => {
  test("gives hifloat8 its most precise range", () => {
    const x = gaussian(20_000);
    expect(decibels(x, roundTrip(x, ops.calibrate(x, { dtype: "hifloat8" })))).toBeGreaterThan(31.5);
  });

  const x = [
    [1, 200],
    [3, 40],
  ];

  test("rewrites the description of the parameters that it is given as out", () => {
    const params = ops.calibrate(x, { axis: 0 });
    expect(ops.calibrate(x, { axis: 1, out: params })).toBe(params);
    expect(params).toEqual(ops.calibrate(x, { axis: 1 }));
    expect(ops.toArray(roundTrip(x, params))[0][1]).toBeCloseTo(200, 4);
  });

  test("leaves no stale axis, blockSize or zero points in out", () => {
    const params = ops.calibrate([x[0]], { dtype: "uint8", blockSize: 2 });
    const row = ops.calibrate([-5, 9], { dtype: "uint8", blockSize: 2 });
    ops.calibrate([-127, 3], { dtype: "int8", out: row });
    expect([row.dtype, row.axis, row.blockSize]).toEqual(["int8", undefined, undefined]);
    expect([...roundTrip([-127, 3], row).data]).toEqual([-127, 3]);
    expect(params.blockSize).toBe(2);
  });

  test("describes bare arrays and plans too", () => {
    const options = { dtype: "uint8", axis: 1 };
    const params = ops.calibrate(x, {
      ...options,
      out: { scales: new Float32Array(2), zeroPoints: new Int32Array(2) },
    });
    expect(JSON.stringify(params)).toBe(JSON.stringify(ops.calibrate(x, options)));
    expect(ops.toArray(roundTrip(x, params))[0][1]).toBeCloseTo(200, 4);
    const plan = ops.plan.calibrate(x, options);
    expect(roundTrip(x, plan.run())).toEqual(roundTrip(x, params));
  });

  test.each([
    ["float32", [-3.4028234663852886e38, 0, 1]],
    ["float32", [3.4028234663852886e38, -3.4028234663852886e38]],
    ["float16", [65504, -100, 1]],
    ["float16", [-65504, 30000]],
    ["bfloat16", [-3.3895313892515355e38, 1e38]],
  ])("never brings %s %j back infinite", (to, values) => {
    const x = ops.cast(values, to);
    const forms = ["int8", "uint8", "int32", "float8_e4m3fn", "float8_e5m2", "hifloat8", ...PACKED].map((dtype) => ({
      dtype,
    }));
    for (const form of [...forms, { symmetric: false }]) {
      const back = ops.toArray(roundTrip(x, ops.calibrate(x, form), to));
      expect(back.every(Number.isFinite), JSON.stringify(form)).toBe(true);
    }
  });

  test.each([{ blockSize: 16 }, { blockSize: 2, axis: 0 }, { blockSize: [2, 32], dtype: "uint4" }])(
    "with %j survives JSON and structuredClone",
    (options) => {
      const x = gaussian(5, 41);
      const params = ops.calibrate(x, options);
      const back = roundTrip(x, params);
      expect(decibels(x, back)).toBeGreaterThan(18);
      expect(roundTrip(x, JSON.parse(JSON.stringify(params)))).toEqual(back);
      expect(roundTrip(x, structuredClone(params))).toEqual(back);
    },
  );
});

describe("quantize and dequantize", () => {
  test("take scales and zero points of rank 0, and one zero point beside many scales", () => {
    const scalar = (value) => ({ data: Float32Array.of(value), shape: [] });
    expect([...ops.quantize([1, 2], { scales: scalar(0.5), zeroPoints: scalar(1) }).data]).toEqual([3, 5]);
    for (const zeroPoints of [128, [128], Uint8Array.of(128), scalar(128)]) {
      const params = { scales: [1, 2], zeroPoints, axis: 0, dtype: "uint8" };
      expect([...ops.quantize([-4, 4], params).data]).toEqual([124, 130]);
      expect([...roundTrip([-4, 4], params).data]).toEqual([-4, 4]);
    }
  });

  test.each(["int8", "int32", "float8_e4m3fn", "hifloat8", ...PACKED])(
    "read bare bytes as the %s that is named",
    (dtype) => {
      const x = gaussian(3, 8);
      const params = ops.calibrate(x, { dtype });
      const q = ops.quantize(x, params);
      const expected = ops.dequantize(q, params);
      const bytes = Buffer.from(q.data.buffer);
      expect(ops.dequantize({ data: bytes, shape: x.shape }, params)).toEqual(expected);
      expect(ops.dequantize(bytes, params).data).toEqual(expected.data);
    },
  );

  test("refuse in the caller's words", () => {
    expect(() => ops.quantize([1], { scales: 1, dtype: "bool" })).toThrow(/^quantize: dtype is bool; expected /);
    const q = ops.quantize([1], { scales: 1, dtype: "uint8" });
    expect(() => ops.dequantize(q, { scales: 1, dtype: "int8" })).toThrow(/dtype is int8; expected uint8, that of q/);
    expect(() => ops.quantize([[1, 2, 3]], { scales: [[1]], blockSize: 2 })).toThrow(
      /scales has shape \[1, 1\]; expected \[1, 2\]/,
    );
    expect(() => ops.sqrt(ops.cast([1], "int4"))).toThrow(/int4/);
  });

  test("pack as ONNX and NumPy do", () => {
    const packed = (values, dtype) => [...ops.quantize(values, { scales: 1, dtype }).data];
    expect(packed([[1, -2, 99]], "int4")).toEqual([0xe1, 0x07]);
    expect(packed([0.5, -6, 2.5, 100], "float4_e2m1")).toEqual([0xf1, 0x74]);
    expect(packed([1, 0, -1, 0, 0, 0, 0, 2, 3], "bit")).toEqual([0x81, 0x80]);
  });

  test("take every float16 as its float32 value", () => {
    const x = { data: Uint16Array.from({ length: 1 << 16 }, (_, i) => i), dtype: "float16", shape: [1 << 16] };
    for (const params of [{ scales: 2 ** -22 }, { scales: 0.75, zeroPoints: 9, dtype: "uint8" }]) {
      sameBytes(ops.quantize(x, params), ops.quantize(ops.cast(x, "float32"), params));
    }
  });

  const stored = readFileSync(new URL("stored/calibrated-v1.jsonl", import.meta.url), "utf8")
    .trim()
    .split("\n");
  test.each(stored.map((line) => JSON.parse(line)))(
    "open what 0.1.0 stored with $header.params",
    ({ header, base64, values }) => {
      const { shape, params } = header;
      const bytes = Uint8Array.from(Buffer.from(base64, "base64"));
      const typed = { data: new ARRAYS[params.dtype](bytes.buffer), shape, dtype: params.dtype };
      for (const q of [typed, { data: bytes, shape }]) {
        expect(Array.from(ops.dequantize(q, params).data, (value) => value + 0)).toEqual(values);
      }
    },
  );
});

describe("compress", () => {
  test.each([
    ["int8", 1024, "float32", undefined, 42],
    ["uint8", 1024, "float32", "int32", 42],
    ["int4", 32, "bfloat16", undefined, 21.2],
    ["uint4", 32, "bfloat16", "uint8", 21.9],
    ["float4_e2m1", 32, "float8_e8m0", undefined, 18.7],
    ["bit", 1024, "float32", undefined, 4.3],
  ])("to %s has its defaults and its accuracy", (dtype, blockSize, scales, zeroPoints, least) => {
    const x = gaussian(64, 1024);
    const small = ops.compress(x, { dtype });
    expect(Object.keys(small)).toEqual(["codes", "scales", ...(zeroPoints ? ["zeroPoints"] : []), "blockSize"]);
    expect([small.codes.dtype, small.blockSize, small.scales.dtype, small.zeroPoints?.dtype]).toEqual([
      dtype,
      blockSize,
      scales,
      zeroPoints,
    ]);
    expect(small.scales.shape).toEqual([64, 1024 / blockSize]);
    expect(decibels(x, ops.dequantize(structuredClone(small)))).toBeGreaterThan(least);
  });

  test.each([...PACKED, "int8", "float8_e5m2"])("to %s gives quantize's codes, plain, resident or planned", (dtype) => {
    for (const blockSize of [undefined, 7, [3, 16]]) {
      const x = gaussian(11, 75);
      const small = ops.compress(x, { dtype, blockSize });
      const { codes, ...params } = small;
      expect(ops.quantize(x, { ...params, dtype })).toEqual(codes);
      const back = ops.dequantize(codes, params);
      expect(ops.dequantize(small)).toEqual(back);
      expect(ops.dequantize(ops.upload(small))).toEqual(back);
      expect(ops.dequantize(ops.plan.compress(x, { dtype, blockSize }).run())).toEqual(back);
      expect(ops.dequantize(small, { to: "float16" })).toEqual(ops.cast(back, "float16"));
    }
  });

  test("has exponent scales that can be copied", () => {
    const { scales } = ops.compress([[4], [16]], { dtype: "float4_e2m1" });
    expect(ops.toArray(ops.copy(ops.transpose(scales)))).toEqual([[1, 4]]);
  });

  test("rewrites the description of its out", () => {
    const x = gaussian(2, 40);
    const small = ops.compress(gaussian(2, 40), { dtype: "int4", blockSize: 20 });
    expect(ops.compress(x, { out: small })).toBe(small);
    expect(ops.dequantize(small)).toEqual(
      ops.dequantize(ops.compress(x, { dtype: "int4", blockSize: small.blockSize })),
    );
  });

  test("takes empty tensors, and refuses what it cannot do", () => {
    for (const shape of [
      [0, 5],
      [5, 0],
    ]) {
      expect(ops.dequantize(ops.compress({ data: new Float32Array(), shape })).shape).toEqual(shape);
    }
    expect(() => ops.compress(1)).toThrow(/x has rank 0/);
    expect(() => ops.compress([1], { blockSize: 0 })).toThrow(/blockSize/);
    expect(() => ops.compress([1], { scaleDType: "int8" })).toThrow(/scaleDType is int8/);
    expect(() => ops.dequantize(ops.compress([1]), { scales: 2 })).toThrow(/scales/);
  });

  test.each(["int4", "uint4", "bit"])(
    "streams a large call to %s and back, with the bits of a resident one",
    async (dtype) => {
      const x = gaussian(3001, 1001);
      const fresh = await load();
      const small = fresh.compress(x, { dtype });
      const back = fresh.dequantize(small);
      expect(fresh.info().heapBytes).toBeLessThan(x.data.byteLength / 3);
      const whole = ops.plan.compress(ops.upload(x), { dtype }).run();
      sameBytes(small.codes, whole.codes.read());
      sameBytes(back, ops.plan.dequantize(whole).run().read());
    },
  );
});
