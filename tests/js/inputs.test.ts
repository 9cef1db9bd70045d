import { runInNewContext } from "node:vm";
import { load } from "laneops";
import ndarray from "ndarray";
import { Tensor as OnnxTensor } from "onnxruntime-common";
import { describe, expect, test } from "vitest";
import { expectRefusal } from "./support/tensors.js";

const ops = await load();
const SIX = [1, 2, 3, 4, 5, 6];
const ROWS = [SIX.slice(0, 3), SIX.slice(3)];
const HALF_BITS = [0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600];
const floats = () => Float32Array.from(SIX);

/** As Transformers.js makes them: a proxy, with getters that lead to an ONNX tensor, and a method named `stride`. */
function transformersTensor(onnx) {
  const prototype = {
    get dims() {
      return onnx.dims;
    },
    get type() {
      return onnx.type;
    },
    get data() {
      return onnx.data;
    },
    stride: () => [3, 1],
  };
  return new Proxy(Object.create(prototype), {});
}

function shared() {
  const data = new Float32Array(new SharedArrayBuffer(24));
  data.set(SIX);
  return data;
}

function detached() {
  const data = floats();
  structuredClone(data.buffer, { transfer: [data.buffer] });
  return data;
}

describe("inputs", () => {
  test.each([
    ["a number", 7, "float64", 7],
    ["nested arrays", ROWS, "float64", ROWS],
    ["empty rows", [[], []], "float64", [[], []]],
    ["typed rows", ROWS.map((row) => Float32Array.from(row)), "float32", ROWS],
    ["nested typed rows", [ROWS.map((row) => Int16Array.from(row))], "int16", [ROWS]],
    ["a pooled Buffer", Buffer.from(SIX), "uint8", SIX],
    ["a subarray", Float64Array.of(0, ...SIX, 0).subarray(1, 7), "float64", SIX],
    ["a shared buffer", shared(), "float32", SIX],
    ["a typed array of another realm", runInNewContext("Int32Array.of(1, 2, 3, 4, 5, 6)"), "int32", SIX],
    ["arrays of another realm", runInNewContext("[[1, 2, 3], [4, 5, 6]]"), "float64", ROWS],
    [
      "an ImageData",
      { data: Uint8ClampedArray.of(...SIX, 7, 8), width: 2, height: 1 },
      "uint8",
      [
        [
          [1, 2, 3, 4],
          [5, 6, 7, 8],
        ],
      ],
    ],
    ["an ONNX Runtime tensor", new OnnxTensor("float32", floats(), [2, 3]), "float32", ROWS],
    [
      "an ONNX Runtime tensor of halves",
      new OnnxTensor("float16", Uint16Array.from(HALF_BITS), [2, 3]),
      "float16",
      ROWS,
    ],
    ["an ONNX Runtime tensor of flags", new OnnxTensor("bool", [true, false]), "bool", [true, false]],
    ["a Transformers.js tensor", transformersTensor(new OnnxTensor("float32", floats(), [2, 3])), "float32", ROWS],
    ["a transposed ndarray", ndarray(Float32Array.of(1, 4, 2, 5, 3, 6), [3, 2]).transpose(1, 0), "float32", ROWS],
    ["a reversed ndarray of numbers", ndarray(SIX.toReversed()).step(-1), "float64", SIX],
    ["a clamped ndarray", ndarray(Uint8ClampedArray.from(SIX), [2, 3]), "uint8", ROWS],
    ["an ndarray over a Buffer", ndarray(Buffer.from(SIX), [2, 3]).pick(1), "uint8", ROWS[1]],
    ["an ndarray of bigints", ndarray(BigInt64Array.of(-1n)), "int64", [-1n]],
    ["float16 as bits", { data: Uint16Array.from(HALF_BITS), shape: [6], dtype: "float16" }, "float16", SIX],
    ["float16 as numbers", { data: SIX, shape: [6], dtype: "float16" }, "float16", SIX],
    [
      "int64 as numbers and bigints",
      { data: [1, 2n ** 62n + 1n], shape: [2], dtype: "int64" },
      "int64",
      [1n, 2n ** 62n + 1n],
    ],
    [
      "bool as numbers and booleans",
      { data: [0, 256, false, true], shape: [4], dtype: "bool" },
      "bool",
      [false, true, false, true],
    ],
    ["complex numbers", { data: [1, 2], shape: [1], dtype: "complex64" }, "complex64", [{ re: 1, im: 2 }]],
    ["an offset alone", { data: floats(), shape: [2], offset: 3 }, "float32", [4, 5]],
    ["a typed shape", { data: floats(), shape: BigInt64Array.of(2n, 3n) }, "float32", ROWS],
  ])("%s", (_, input, dtype, values) => {
    expect(ops.copy(input).dtype).toBe(dtype);
    expect(ops.toArray(input)).toEqual(values);
    const resident = ops.upload(input);
    expect([resident.dtype, ops.toArray(resident)]).toEqual([dtype, values]);
  });

  test.runIf(globalThis.Float16Array)("a Float16Array is read, written and kept apart from other 16-bit dtypes", () => {
    expect(ops.copy(Float16Array.from(SIX))).toEqual({
      data: Uint16Array.from(HALF_BITS),
      shape: [6],
      dtype: "float16",
    });
    expect(ops.toArray(ROWS.map((row) => Float16Array.from(row)))).toEqual(ROWS);
    expect(ops.sqrt([4, 9], { out: new Float16Array(2) })).toEqual(Float16Array.of(2, 3));
    expectRefusal(
      () => ops.copy({ data: new Float16Array(1), shape: [1], dtype: "bfloat16" }),
      /Float16Array.*Uint16Array/,
    );
  });

  test("a small view into a huge array copies only what it needs", async () => {
    const fresh = await load();
    const data = new Float32Array(2 ** 26);
    const column = { data, shape: [1024], strides: [2 ** 16], offset: 5 };
    data[5 + 2 ** 16] = 9;
    fresh.sqrt(column, { out: column });
    expect(
      fresh.plan
        .sqrt({ data, shape: [2, 2], strides: [2 ** 16, 1], offset: 5 })
        .run()
        .read().data[2],
    ).toBe(Math.fround(3 ** 0.5));
    expect(fresh.info().heapBytes).toBeLessThan(2 ** 22);
  });

  test("a shape that changes between calls is read again", () => {
    const x = { data: floats(), shape: [2, 3] };
    const first = ops.mean(x, { axis: 0 });
    first.shape[0] = 99;
    expect(ops.mean(x, { axis: 0 }).shape).toEqual([3]);
    x.shape.reverse();
    expect(ops.toArray(ops.mean(x, { axis: 0 }))).toEqual([3, 4]);
  });

  test("plain scales are float32, and plain zero points int32 unless one is fractional", async () => {
    const lines = [];
    const logged = await load({ log: (line) => lines.push(line) });
    logged.quantize([1, 2], { scales: 0.5, zeroPoints: 1 });
    logged.quantize([1, 2], { scales: [1, 2], zeroPoints: [1, 0.5], axis: 0 });
    expect(lines[0]).toMatch(/scales float32\[1\].*zeroPoints int32\[1\]/);
    expect(lines[1]).toMatch(/scales float32\[2\].*zeroPoints float32\[2\]/);
  });
});

describe("out", () => {
  const matrix = { data: Float32Array.of(1, 4, 9, 16), shape: [2, 2] };

  test("a flat array takes the result's shape, and its dtype where it can hold that", () => {
    const out = new Float64Array(4);
    expect(ops.sqrt(matrix, { out })).toBe(out);
    expect([...out]).toEqual([1, 2, 3, 4]);
    expect([...ops.sqrt(ops.cast(matrix, "float16"), { out: new Uint16Array(4) })]).toEqual(HALF_BITS.slice(0, 4));
    expect([...ops.quantize([200], { scales: 1, out: new Uint8ClampedArray(1) })]).toEqual([200]);
    expect([...ops.quantize([1], { scales: 1, dtype: "float8_e4m3fn", out: new Uint8Array(1) })]).toEqual([0x38]);
    expect([...ops.sqrt([4], { dtype: "complex64", out: new Float32Array(2) })]).toEqual([2, 0]);
    expect([...ops.copy(5, { out: new Int8Array(3) })]).toEqual([5, 5, 5]);
  });

  test("several outputs are given by name", () => {
    const out = { q: new Float32Array(4), r: new Float32Array(4), permutation: new Int32Array(2) };
    expect(ops.qr(matrix, { pivoting: true, out })).toBe(out);
    const { q, r } = ops.qr(matrix, { pivoting: true });
    expect(out).toEqual({ q: q.data, r: r.data, permutation: Int32Array.of(1, 0) });
    expect([...ops.lstsq([[2]], [6], { out: { x: new Float64Array(1) } }).x]).toEqual([3]);
  });

  test("outputs that overlap each other are refused, and nothing is written", () => {
    const data = new Float32Array(8);
    ops.qr(matrix, { out: { q: data.subarray(0, 4), r: data.subarray(4) } });
    data.fill(7);
    expectRefusal(() => ops.qr(matrix, { out: { q: data.subarray(0, 4), r: data.subarray(3, 7) } }), /q and r overlap/);
    expect(data).toEqual(new Float32Array(8).fill(7));
  });
});

describe("refusals name the call and the cause", () => {
  const view = (fields) => () => ops.sqrt({ data: floats(), shape: [2, 3], ...fields });
  const cyclic = [];
  cyclic.push(cyclic);

  test.each([
    [() => ops.sqrt(detached()), /^sqrt: the buffer of x is detached/],
    [view({ data: detached() }), /detached/],
    [() => ops.sqrt([[1, 2], [3]]), /x is ragged: x\[1\] has length 1; expected a list of 2/],
    [() => ops.sqrt([[1], 2]), /ragged: x\[1\] is 2/],
    [() => ops.sqrt([1, [2]]), /element 1 of x is of type Array/],
    [() => ops.sqrt([1, "2"]), /element 1 of x is "2"/],
    [() => ops.sqrt([1, null]), /element 1 of x is null/],
    [() => ops.sqrt(new Array(2)), /element 0 of x is undefined/],
    [() => ops.sqrt(cyclic), /element 0 of x/],
    [() => ops.sqrt([floats(), new Float64Array(6)]), /Float64Array after one of type Float32Array/],
    [() => ops.sqrt("4"), /x is "4"; expected a tensor/],
    [() => ops.sqrt(new ArrayBuffer(8)), /x is of type ArrayBuffer/],
    [() => ops.sqrt(new DataView(new ArrayBuffer(8))), /x is of type DataView/],
    [() => ops.sqrt(new OnnxTensor("string", ["a"])), /x.dtype is "string"/],
    [view({ shape: [1.5, 4] }), /x.shape\[0\] is 1.5; expected an integer/],
    [view({ shape: [-2, -3] }), /negative dimension/],
    [view({ shape: [2, 2] }), /x.data has length 6; expected 4/],
    [view({ shape: [2 ** 53 + 2, 0] }), /below 2\^53/],
    [view({ shape: Array(100).fill(1) }), /100 entries/],
    [view({ strides: [1] }), /x.strides has length 1; expected 2/],
    [view({ strides: [4, 1] }), /inside its storage/],
    [view({ offset: -1 }), /inside its storage/],
    [view({ dtype: "float64" }), /x.data is of type Float32Array; expected a Float64Array/],
    [view({ dtype: "float" }), /x.dtype is "float"; expected one of float32/],
    [view({ data: [1, 2, 3, 4, 5, 300], dtype: "int8" }), /element 5 of x.data is 300/],
    [view({ data: [1, 2, 3, 4, 5, 0.5], dtype: "int64" }), /element 5 of x.data is 0.5/],
    [() => ops.quantize([1], { scales: 1, zeroPoint: 3 }), /^quantize: unknown key "zeroPoint" in options/],
    [() => ops.quantize([1, 2], { scales: [1, 2] }), /axis/],
    [() => ops.mean([1], { axis: 0.5 }), /axis is 0.5/],
    [() => ops.mean([1], { keepDims: "yes" }), /keepDims is "yes"/],
    [() => ops.mean([1], 0), /options is 0/],
    [() => ops.qr([[1]], { mode: "full" }), /mode is "full"; expected one of reduced, complete, r/],
    [() => ops.qr([1, 2]), /^qr: a has rank 1; expected at least 2/],
    [() => ops.sqrt([1], { out: [0] }), /out holds plain numbers/],
    [() => ops.sqrt([1], { out: new Float64Array(2) }), /out has shape \[2\]; expected \[1\]/],
    [() => ops.sqrt([1], { dtype: "float32", out: new Float64Array(1) }), /out has dtype float64; expected float32/],
  ])("case %#", (call, message) => {
    expectRefusal(call, message);
    expect(ops.toArray(ops.sqrt([4]))).toEqual([2]);
  });

  test("a missing argument has a status of its own", () => {
    expectRefusal(() => ops.sqrt(), /^sqrt: x is missing/, 161001);
    expectRefusal(() => ops.quantize([1]), /^quantize: scales is missing/, 161001);
    expectRefusal(() => ops.expand([1]), /^expand: size is missing/, 161001);
    expectRefusal(() => ops.qr([[1]], { out: { r: new Float64Array(1) } }), /out lacks q/, 161001);
    expect(() => ops.sqrt()).toThrow(expect.objectContaining({ name: "OpError", code: "ACLNN_ERR_PARAM_NULLPTR" }));
  });

  test("an undefined option is absent, even an unknown one", () => {
    expect(ops.sqrt(4, { dtype: undefined, out: undefined, other: undefined }).data).toEqual(Float64Array.of(2));
  });
});
