// Values on their way in and out: JavaScript's own, other libraries', and clamped arrays.
import { load } from "laneops";
import { describe, expect, test } from "vitest";
import { expectRefusal } from "./support/tensors.js";

const ops = await load();

describe("a clamped array as out rounds and saturates as JavaScript does", () => {
  const values = [300, -5, 0.5, 1.5, 2.5, 0.5000000001, 254.6, Number.NaN, 1e10, -Infinity, 70000];

  test.each([Float64Array, Float32Array, Int16Array, Int8Array, Uint32Array, Uint8Array])("from %o", (Type) => {
    const x = Type.from(values);
    const calls = [
      (out) => ops.copy(x, { out }),
      (out) => ops.cast(x, "uint8", { out }),
      (out) => ops.plan.expand(x, [-1], { out }).run(),
    ];
    for (const call of calls) expect(call(new Uint8ClampedArray(x.length))).toEqual(Uint8ClampedArray.from(x));
  });

  test("from arithmetic on bytes, which does not wrap first", () => {
    const pixels = Uint8ClampedArray.of(200, 10, 3);
    expect(ops.sub(pixels, 20, { out: new Uint8ClampedArray(3) })).toEqual(Uint8ClampedArray.of(180, 0, 0));
    expect(ops.mul(pixels, 1.5, { out: pixels })).toEqual(Uint8ClampedArray.of(255, 15, 4));
    expect(ops.quantize([1, 999], { scales: 0.5, out: new Uint8ClampedArray(2) })).toEqual(
      Uint8ClampedArray.of(2, 255),
    );
  });

  test.each([2, 700])("into the colours of an image %i wide, leaving its alpha alone", (width) => {
    const image = { data: new Uint8ClampedArray(width * width * 4).fill(77), width, height: width };
    const planes = {
      data: Float32Array.from({ length: 3 * width * width }, (_, i) => (i % 601) / 500 - 0.1),
      shape: [3, width, width],
    };
    const wanted = image.data.map((old, i) =>
      i % 4 < 3 ? Math.fround(planes.data[(i % 4) * width * width + (i >> 2)] * 255) : old,
    );
    ops.mul(planes, 255, { out: ops.transpose(ops.slice(image, { axis: 2, end: 3 }), [2, 0, 1]) });
    expect(Buffer.from(image.data).equals(Buffer.from(wanted))).toBe(true);
  });

  test("but a wrong shape or dtype is still refused", () => {
    expectRefusal(() => ops.sqrt([4], { out: new Uint8ClampedArray(2) }), /^sqrt: out has shape \[2\]; expected \[1\]/);
    expectRefusal(
      () => ops.sqrt([4], { dtype: "float32", out: new Uint8ClampedArray(1) }),
      /^sqrt: out has dtype uint8/,
    );
  });
});

describe("JavaScript's own values", () => {
  test.each([
    { data: BigInt64Array.of(-1n, 2n ** 62n + 1n), shape: [2, 1], dtype: "int64" },
    { data: BigUint64Array.of(1n, 2n ** 64n - 1n), shape: [2, 1], dtype: "uint64" },
    { data: Uint8Array.of(0, 1), shape: [2], dtype: "bool" },
    { data: Float64Array.of(1, -2), shape: [], dtype: "complex128" },
  ])("that toArray makes of $dtype are read back", (x) => expect(ops.copy(ops.toArray(x))).toEqual(x));

  test("are named in messages as the caller wrote them", () => {
    expectRefusal(() => ops.mean([1, 2n]), /^mean: element 1 of x is 2n; expected a number/);
    expectRefusal(() => ops.mean([1], { keepDims: 1n }), /^mean: keepDims is 1n/);
  });

  test("that would fill the engine's heap are not made", () => {
    const column = { data: Float32Array.of(1), shape: [25e6, 1], strides: [0, 0] };
    expectRefusal(() => ops.toArray(column), /^toArray: x has shape \[25000000, 1\]/, 207001);
  });

  test("an earlier result is an out, and then describes the new one", () => {
    const fit = ops.lstsq(
      [
        [1, 1],
        [1, 1],
      ],
      [2, 2],
    );
    expect(
      ops.lstsq(
        [
          [1, 0],
          [0, 1],
        ],
        [3, 4],
        { out: fit },
      ),
    ).toBe(fit);
    expect([ops.toArray(fit.x), fit.rank]).toEqual([[3, 4], 2]);
  });
});

describe("other libraries' arrays", () => {
  const data = Float64Array.of(1, 2, 3, 4);

  test("say how they are laid out, or are refused", () => {
    expect(ops.toArray({ data, shape: [2, 2], fortranOrder: true })).toEqual([
      [1, 3],
      [2, 4],
    ]);
    expect(ops.copy({ data: new Uint8Array(6), width: 2, height: 1, channels: 3 }).shape).toEqual([1, 2, 3]);
    class Row {
      data = data;
      shape = [2];
      strides = [1];
    }
    expectRefusal(() => ops.copy(new Row()), /^copy: x is a view of a longer array, and has no offset/);
  });

  test("an ONNX Runtime tensor that is disposed or on the GPU is refused", async () => {
    const { Tensor } = await import("onnxruntime-common");
    const disposed = new Tensor("float64", data);
    disposed.dispose();
    expectRefusal(() => ops.sqrt(disposed), /^sqrt: x cannot be read: .*disposed/);
    const onGpu = Tensor.fromGpuBuffer({}, { dataType: "float32", dims: [4] });
    expectRefusal(() => ops.sqrt(onGpu), /^sqrt: x cannot be read: .*not on CPU/);
  });
});
