// Its tensors need none of its 450 MB of runtimes, which package.json overrides with ONNX Runtime's tensor class alone.
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, inject, test } from "vitest";

const { Tensor } = createRequire(import.meta.url)("@huggingface/transformers");
const ops = await createRequire(join(inject("app"), "package.json"))("laneops").load();

test("Transformers.js tensors are read as that library reads them", () => {
  const floats = new Tensor("float32", Float32Array.of(1, 2, 3, 4, 5, 6), [2, 3]);
  const tokens = new Tensor("int64", BigInt64Array.of(101n, -1n, 2n ** 60n), [1, 3]);
  for (const tensor of [floats, floats[1], floats.transpose(1, 0), floats.unsqueeze(0), tokens]) {
    const copy = ops.copy(tensor);
    expect(copy.dtype).toBe(tensor.type);
    expect(ops.toArray(copy)).toEqual(tensor.tolist());
  }
});

test("a Transformers.js tensor can be the output", () => {
  const out = new Tensor("float32", new Float32Array(2), [1, 2]);
  expect(ops.sqrt([[4, 9]], { out })).toBe(out);
  expect(out.tolist()).toEqual([[2, 3]]);
});
