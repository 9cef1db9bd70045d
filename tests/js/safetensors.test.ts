import { readFileSync } from "node:fs";
import fc from "fast-check";
import { fromSafetensors, load, OpError, toSafetensors } from "laneops";
import { transformSync } from "rolldown/utils";
import { describe, expect, test } from "vitest";
import { runModule } from "./support/node.js";
import { DTYPES } from "./support/tensors.js";

const ops = await load();
const ALL_DTYPES = [...DTYPES, "int4", "uint4", "float4_e2m1", "bit", "float8_e8m0"];
const VALUES = [
  [1, 2, 4],
  [4, 0.5, 2],
];

function fileOf(header, bodyLength = 0, claimed = undefined) {
  const text = Buffer.from(typeof header === "string" ? header : JSON.stringify(header));
  const file = Buffer.concat([Buffer.alloc(8), text, Buffer.alloc(bodyLength)]);
  file.writeBigUInt64LE(BigInt(claimed ?? text.length));
  return file;
}

const everything = () => ({
  ...Object.fromEntries(ALL_DTYPES.map((dtype) => [dtype, ops.cast(VALUES, dtype)])),
  even: ops.cast([[1, -6]], "float4_e2m1"),
  scalar: ops.cast(-3, "int4"),
  empty: { data: new Float32Array(), shape: [0, 3], dtype: "float32" },
  blocks: ops.compress(VALUES, { dtype: "uint4", blockSize: 2 }),
  boxes: ops.compress(VALUES, { dtype: "float4_e2m1", blockSize: [2, 2] }),
});

describe("a file", () => {
  test("carries every dtype, compressed tensors and metadata", () => {
    const tensors = everything();
    const opened = fromSafetensors(toSafetensors(tensors, { "é ☃": '"\n' }));
    expect(opened).toEqual({ tensors, metadata: { "é ☃": '"\n' } });
    expect(Object.keys(opened.tensors)).toEqual(Object.keys(tensors));
  });

  test("of version 1 opens whole", () => {
    const { tensors, metadata } = fromSafetensors(readFileSync(new URL("stored/v1.safetensors", import.meta.url)));
    expect(metadata).toEqual({ written: "version 1" });
    for (const dtype of ALL_DTYPES) expect(tensors[dtype]).toEqual(ops.cast(VALUES, dtype));
    expect([ops.toArray(tensors.even), ops.toArray(tensors.scalar), tensors.empty.shape]).toEqual([
      [[1, -6]],
      -3,
      [0, 3],
    ]);
    expect(ops.toArray(ops.dequantize(tensors.boxes))).toEqual(VALUES);
    expect(ops.toArray(ops.dequantize(tensors.blocks))).toEqual(
      VALUES.map((row) => row.map((value) => expect.closeTo(value, 0.8))),
    );
  });

  test("is viewed where it is aligned, and else copied", () => {
    const tensors = everything();
    const file = toSafetensors(tensors);
    const parts = Object.values(fromSafetensors(file.buffer).tensors).map((tensor) => tensor.codes ?? tensor);
    expect(parts.every(({ data }) => data.buffer === file.buffer)).toBe(true);
    const shifted = new Uint8Array(new SharedArrayBuffer(file.length + 1), 1);
    shifted.set(file);
    const opened = fromSafetensors(shifted).tensors;
    expect([opened.int8.data.buffer === shifted.buffer, opened.float32.data.buffer === shifted.buffer]).toEqual([
      true,
      false,
    ]);
    expect(Buffer.from(toSafetensors(opened)).equals(file)).toBe(true);
  });

  test("holds any input as a dense copy would be", () => {
    const data = Int16Array.of(1, 2, 3, 4, 5, 6);
    const packed = ops.cast([...VALUES, ...VALUES], "int4");
    const small = ops.compress(VALUES, { dtype: "int4" });
    const inputs = {
      nested: VALUES,
      number: 5,
      flat: data.subarray(1),
      transposed: { data, shape: [3, 2], strides: [1, 3] },
      reversed: { data, shape: [2, 2], strides: [-3, 0], offset: 4 },
      complex: { data: Float32Array.from(data), dtype: "complex64", shape: [2], strides: [2] },
      numbers: { data: [1, 2], shape: [2], dtype: "int8" },
      resident: ops.transpose(ops.upload(VALUES)),
    };
    const byHand = { codes: packed, scales: [[1], [2], [3], [4]], zeroPoints: 1, blockSize: 32 };
    const rows = ops.slice(packed, { start: 1, step: 2 });
    const { tensors } = fromSafetensors(toSafetensors({ ...inputs, rows, byHand, uploaded: ops.upload(small) }));
    for (const [name, input] of Object.entries(inputs)) expect(tensors[name], name).toEqual(ops.copy(input));
    expect(ops.toArray(tensors.rows)).toEqual(ops.toArray(rows));
    expect(ops.dequantize(tensors.byHand)).toEqual(ops.dequantize(byHand));
    expect(tensors.uploaded).toEqual(small);
  });

  test("keeps names that objects have a use for", () => {
    const names = ["__proto__", "constructor", ""];
    const each = (value) => Object.fromEntries(names.map((name) => [name, value]));
    const { tensors, metadata } = fromSafetensors(
      toSafetensors(each(ops.compress([1], { dtype: "bit" })), each("text")),
    );
    expect([Object.keys(tensors), Object.keys(metadata)]).toEqual([names, names]);
  });
});

test.each([
  [[null], /tensors is null/],
  [[{ a: "text" }], /a is "text"/],
  [[{ a: { data: new Float32Array(3), shape: [4] } }], /\ba\b.*4/],
  [[{ a: { data: new Float32Array(3), shape: [2], strides: [3] } }], /a reaches outside/],
  [[{ a: { data: new Uint8Array(4), dtype: "int4", shape: [2], strides: [2] } }], /dense rows/],
  [[{ __metadata__: 1 }], /__metadata__/],
  [[{ a: ops.compress([1]), "a.codes": 1 }], /"a.codes" is taken/],
  [[{ a: { ...ops.compress([1, 2]), blockSize: 1 } }], /a has scales of shape \[1\]; expected \[2\]/],
  [[{}, { step: 3 }], /metadata "step" is 3; expected a string/],
  [[{}, { laneops: "" }], /"laneops" is taken/],
])("the writer refuses with the cause: %#", (args, message) => {
  expect(() => toSafetensors(...args)).toThrow(message);
});

const entry = (fields) => ({ a: { dtype: "F32", shape: [2], data_offsets: [0, 8], ...fields } });
const described = (fields) => ({
  ...entry({ dtype: "U8", shape: [8] }),
  __metadata__: { laneops: JSON.stringify({ version: 1, tensors: {}, compressed: {}, ...fields }) },
});

test.each([
  ["a path", "model.safetensors", /bytes is "model.safetensors"/],
  ["no length", new Uint8Array(3), /truncated/],
  ["a Git LFS pointer", Buffer.from("version https://git-lfs"), /no safetensors file/],
  ["a huge header", fileOf("{}", 0, 2n ** 63n), /claims 9223372036854775808 bytes/],
  ["a header past the end", fileOf("{}", 0, 99_999_999), /truncated/],
  ["no JSON", fileOf("{a"), /not JSON/],
  ["a list", fileOf([]), /expected an object/],
  ["a short body", fileOf(entry(), 7), /truncated/],
  ["a long body", fileOf(entry(), 9), /1 bytes after/],
  ["a huge tensor", fileOf(entry({ shape: [2 ** 25, 2 ** 25], data_offsets: [0, 2 ** 52] }), 8), /truncated/],
  ["a shape that lies", fileOf(entry({ shape: [2 ** 40, 2 ** 40] }), 8), /data_offsets/],
  ["a negative shape", fileOf(entry({ shape: [-2, -1] }), 8), /-2; expected a size/],
  ["an unknown dtype", fileOf(entry({ dtype: "F128" }), 8), /"F128"/],
  ["an overlap", fileOf({ ...entry(), b: entry().a }, 8), /overlap/],
  ["a later version", fileOf(described({ version: 2 }), 8), /version.* is 2; expected 1/],
  ["a description that lies", fileOf(described({ tensors: { a: { dtype: "bit", shape: [2 ** 40] } } }), 8), /"a"/],
  ["missing parts", fileOf(described({ compressed: { w: { blockSize: 1 } } }), 8), /"w" lacks its codes/],
])("the reader refuses %s", (_, file, message) => {
  expect(() => fromSafetensors(file)).toThrow(message);
});

describe("a damaged file is refused, or gives sound tensors", () => {
  const file = toSafetensors(everything(), { note: "text" });
  const bodyStart = 8 + Number(new DataView(file.buffer).getBigUint64(0, true));
  const holds = (...args) => fc.assert(fc.property(...args), { seed: 1, numRuns: 1500 });

  function expectSound(bytes) {
    let opened: ReturnType<typeof fromSafetensors>;
    try {
      opened = fromSafetensors(bytes);
    } catch (error) {
      return expect(error).toBeInstanceOf(OpError);
    }
    // The writer checks every shape against its data.
    expect(toSafetensors(opened.tensors, opened.metadata).length).toBeLessThan(2 * file.length);
  }

  test("when it is cut short", () => {
    for (let length = 0; length < file.length; length++) {
      expect(() => fromSafetensors(file.subarray(0, length))).toThrow(/truncated/);
    }
  });

  test("when bytes change", () => {
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('0189-.e,:"[]{}')));
    holds(fc.array(fc.tuple(fc.nat(bodyStart), byte), { minLength: 1, maxLength: 3 }), (changes) => {
      const damaged = file.slice();
      for (const [place, value] of changes) damaged[place] = value;
      expectSound(damaged);
    });
  });

  test("when a value of the header changes", () => {
    const text = Buffer.from(file.subarray(8, bodyStart)).toString();
    const odd = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom(undefined, 0, 2 ** 53, [0, 2 ** 52], "U8", "bit", { toString: 1 }, [{ toString: 1 }]),
    );
    const nodesOf = (node) =>
      Object.entries(node).flatMap(([key, child]) => [[node, key], ...(Object(child) === child ? nodesOf(child) : [])]);
    holds(fc.nat(), odd, (index, value) => {
      const header = JSON.parse(text);
      const description = JSON.parse(header.__metadata__.laneops);
      header.__metadata__.laneops = Object.defineProperty(description, "toJSON", {
        value: () => JSON.stringify({ ...description }),
      });
      const nodes = nodesOf(header);
      const [node, key] = nodes[index % nodes.length];
      node[key] = value;
      expectSound(fileOf(header, file.length - bodyStart));
    });
  });
});

test("the example shrinks a checkpoint, and multiplies by it", async () => {
  const source = readFileSync(new URL("../../examples/shrink-checkpoint.ts", import.meta.url), "utf8");
  const output = await runModule(transformSync("shrink-checkpoint.ts", source).code);
  const [full, shrunk] = Array.from(output.matchAll(/(\d+) bytes/g), ([, bytes]) => Number(bytes));
  expect(full / shrunk).toBeCloseTo(16 / 4.5, 1);
  expect(output).toMatch(/^x @ weight: error [4-8]\.\d%$/m);
});
