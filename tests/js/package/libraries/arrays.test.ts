// Libraries whose arrays keep their layout or their data out of sight.
import { createRequire } from "node:module";
import { join } from "node:path";
import "@tensorflow/tfjs-backend-cpu";
import { numpy as jax } from "@jax-js/jax";
import * as tf from "@tensorflow/tfjs-core";
import * as np from "numpy-ts";
import { expect, inject, test } from "vitest";

const ops = await createRequire(join(inject("app"), "package.json"))("laneops").load();
const rows = [
  [1, 2, 3],
  [4, 5, 6],
];

test("views of numpy-ts are read and written where they lie", () => {
  const x = np.array(rows);
  for (const view of [x, x.slice("1", ":"), x.T, x.slice("::-1", "1:"), np.array(rows, "int64").slice(":", "2")]) {
    expect(ops.toArray(view)).toEqual(view.toArray());
  }
  ops.copy(0, { out: x.slice("1", "1:") });
  expect(x.toArray()).toEqual([rows[0], [4, 0, 0]]);
});

test("tensors of TensorFlow.js are read, and refused as out or once disposed", () => {
  const x = tf.tensor(rows);
  for (const tensor of [x, tf.transpose(x), tf.slice(x, [1, 1]), tf.cast(x, "int32"), tf.scalar(2)]) {
    expect([ops.copy(tensor).dtype, ops.toArray(tensor)]).toEqual([tensor.dtype, tensor.arraySync()]);
  }
  expect(() => ops.copy(0, { out: x })).toThrow(/^copy: out .* can only be read/);
  x.dispose();
  expect(() => ops.copy(x)).toThrow(/^copy: x cannot be read: .*disposed/);
});

test("arrays of jax-js are read, and not used up", () => {
  const x = jax.array(rows).transpose();
  expect(ops.toArray(x)).toEqual(x.js());
});
