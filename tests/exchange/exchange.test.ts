// Trades files and codes with the programs that define their formats.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fromSafetensors, load, toSafetensors } from "laneops";
import { expect, test } from "vitest";
import { ROOT } from "../js/support/node.js";

const ops = await load();
const run = (command, args, input = "") =>
  execFileSync(command, args, {
    cwd: ROOT,
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 26,
    stdio: ["pipe", "pipe", "inherit"],
  });
const prefix = run("scripts/toolchain", ["--environment", "tests/exchange/peers.txt"]).trim();

const python = (task, args) =>
  JSON.parse(run(join(prefix, "bin/python"), ["tests/exchange/peers.py"], JSON.stringify({ task, ...args })));
const base64 = (data) => Buffer.from(data.buffer, data.byteOffset, data.byteLength).toString("base64");
const bytesOf = (text) => Uint8Array.from(Buffer.from(text, "base64"));
const noise = (rows, columns) => ({
  data: Float32Array.from({ length: rows * columns }, (_, i) => Math.sin(i * i + rows)),
  shape: [rows, columns],
});

// Every dtype but bool holds these.
const VALUES = [
  [1, 2, 4, 1],
  [4, 4, 2, 1],
];
const NUMPY_DTYPES = [
  "int8",
  "int16",
  "int32",
  "int64",
  "uint8",
  "uint16",
  "uint32",
  "uint64",
  "float16",
  "float32",
  "float64",
];
const FORMAT_NAMES = {
  bool: "BOOL",
  complex64: "C64",
  bfloat16: "BF16",
  float8_e4m3fn: "F8_E4M3",
  float8_e5m2: "F8_E5M2",
  float8_e8m0: "F8_E8M0",
  float4_e2m1: "F4",
};
const pythonName = (dtype) => ({ float8_e8m0: "float8_e8m0fnu", float4_e2m1: "float4_e2m1fn" })[dtype] ?? dtype;
const inEach = (dtypes) => Object.fromEntries(dtypes.map((dtype) => [dtype, ops.cast(VALUES, dtype)]));

test("we read what safetensors writes", () => {
  const dtypes = [...NUMPY_DTYPES, ...Object.keys(FORMAT_NAMES)];
  const metadata = { note: "é ☃ \n" };
  const file = fromSafetensors(
    bytesOf(python("write_file", { dtypes: dtypes.map(pythonName), values: VALUES, metadata })),
  );
  expect(file.metadata).toEqual(metadata);
  for (const dtype of dtypes) expect(file.tensors[pythonName(dtype)]).toEqual(ops.cast(VALUES, dtype));
});

test("safetensors loads our tensors into NumPy", () => {
  const file = toSafetensors({ ...inEach(NUMPY_DTYPES), "é ☃": 7, empty: new Float32Array() });
  const arrays = Object.fromEntries(NUMPY_DTYPES.map((dtype) => [dtype, VALUES]));
  expect(python("load_arrays", { file: base64(file) })).toEqual({ ...arrays, "é ☃": 7, empty: [] });
});

test("safetensors opens every other dtype, and compressed tensors", () => {
  const tensors = inEach([...Object.keys(FORMAT_NAMES), "int4", "uint4", "bit", "hifloat8", "complex128"]);
  const w = ops.compress(noise(3, 41), { dtype: "float4_e2m1" });
  const opened = python("read_file", { file: base64(toSafetensors({ ...tensors, w }, { model: "test" })) });
  for (const [dtype, { data }] of Object.entries(tensors)) {
    const shape = dtype in FORMAT_NAMES ? [2, 4] : [2, data.byteLength / 2];
    expect(opened.tensors[dtype]).toEqual({ dtype: FORMAT_NAMES[dtype] ?? "U8", shape, data: base64(data) });
  }
  expect(opened.tensors["w.codes"]).toEqual({ dtype: "U8", shape: [3, 21], data: base64(w.codes.data) });
  expect(opened.tensors["w.scales"]).toEqual({ dtype: "F8_E8M0", shape: [3, 2], data: base64(w.scales.data) });
  expect(opened.metadata.model).toBe("test");
  expect(JSON.parse(opened.metadata.laneops).version).toBe(1);
});

// A column has a byte for each code, as ml_dtypes does.
const column = (data, dtype) => ({ data, dtype, shape: [data.length, 1] });

test.each([
  ["float4_e2m1", 16],
  ["float8_e8m0", 256],
])("%s has the values of ml_dtypes", (dtype, count) => {
  const codes = Uint8Array.from({ length: count }, (_, code) => code);
  const theirs = bytesOf(python("cast", { data: base64(codes), source: pythonName(dtype), target: "float32" }));
  expect([...ops.cast(column(codes, dtype), "float32").data]).toEqual([...new Float32Array(theirs.buffer)]);
});

test.each(["float4_e2m1", "float8_e8m0"])("%s rounds as ml_dtypes does", (dtype) => {
  // Every bfloat16, and the float32 on either side of it. A float4 has no code for NaN.
  const bits = Uint32Array.from({ length: 3 << 16 }, (_, i) => (Math.floor(i / 3) << 16) + (i % 3) - 1);
  const values = new Float32Array(bits.buffer).filter((value) => dtype !== "float4_e2m1" || !Number.isNaN(value));
  const theirs = bytesOf(python("cast", { data: base64(values), source: "float32", target: pythonName(dtype) }));
  const ours = ops.cast(column(values, "float32"), dtype).data;
  expect([...values.filter((_, i) => ours[i] !== theirs[i]).subarray(0, 9)]).toEqual([]);
});

test.each([
  [256, 32, false],
  [224, 32, true],
  [101, 32, false],
  [384, 128, false],
])("MatMulNBits multiplies by our uint4: %i columns, blocks of %i, symmetric: %s", (k, blockSize, symmetric) => {
  const a = noise(5, k);
  const w = ops.compress(noise(19, k), { dtype: "uint4", blockSize, symmetric, scaleDType: "float32" });
  // Without zero points, MatMulNBits takes them to be 8.
  const zeroPoints = symmetric ? {} : { zeroPoints: ops.cast(w.zeroPoints, "uint4") };
  const file = base64(toSafetensors({ a, codes: w.codes, scales: w.scales, ...zeroPoints }));
  const theirs = python("matmul_n_bits", { file, block_size: blockSize });
  const ours = ops.matmul(a, w, { transposeB: true }).data;
  expect(theirs).toEqual(Array.from(ours, (value) => expect.closeTo(value, 3)));
});
