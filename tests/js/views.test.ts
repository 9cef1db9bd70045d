import fc from "fast-check";
import { load } from "laneops";
import { describe, expect, test } from "vitest";
import { expectRefusal, noise } from "./support/tensors.js";

const ops = await load();
const counting = (...shape) => ({
  data: Int32Array.from({ length: shape.reduce((a, b) => a * b, 1) }, (_, i) => i),
  shape,
});
const flat = (x) => Array.from(ops.copy(x).data);

describe("views", () => {
  test("transpose shares the data, and can be written to", () => {
    const x = counting(2, 3);
    expect(ops.transpose(x)).toEqual({ data: x.data, shape: [3, 2], dtype: "int32", strides: [1, 3], offset: 0 });
    expect(ops.transpose(counting(2, 3, 4), [-1, 0, 1]).shape).toEqual([4, 2, 3]);
    ops.copy([10, 20], { out: ops.transpose(x) });
    expect(Array.from(x.data)).toEqual([10, 10, 10, 20, 20, 20]);
  });

  test("slice follows Python", () => {
    const cases = [
      [{ start: 1, end: -1 }, [1, 2, 3]],
      [{ step: -1 }, [4, 3, 2, 1, 0]],
      [{ start: -2, step: -2 }, [3, 1]],
      [{ start: 99, end: -99, step: -3 }, [4, 1]],
      [{ start: -99, end: 99, step: 4 }, [0, 4]],
      [{ start: 3, end: 1 }, []],
      [{ start: 5 }, []],
    ];
    for (const [options, values] of cases) expect(flat(ops.slice(counting(5), options))).toEqual(values);
  });

  test("reshape keeps the order of the elements, and copies only where it must", () => {
    const factors = fc.array(fc.integer({ min: 1, max: 3 }), { minLength: 1, maxLength: 5 });
    const property = fc.property(factors, fc.nat(), fc.nat(), fc.boolean(), (shape, axis, cut, isTransposed) => {
      const sliced = ops.slice(counting(...shape), { axis: axis % shape.length, step: cut % 2 ? -1 : 2 });
      const x = isTransposed ? ops.transpose(sliced) : sliced;
      const view = ops.reshape(x, [-1, ...x.shape.slice(0, cut % shape.length)]);
      const values = flat(x);
      expect(flat(view)).toEqual(values);
      const isEven = values.every((value, i) => i < 2 || value - values[i - 1] === values[1] - values[0]);
      expect(ops.reshape(x, [-1]).data === x.data).toBe(isEven);
    });
    fc.assert(property, { seed: 3, numRuns: 300 });
  });

  test("of a resident tensor are resident, and a plan's follow their input", () => {
    const x = counting(2, 2);
    const resident = ops.upload(x);
    const column = ops.slice(ops.transpose(resident), { start: 1 });
    const plans = [ops.plan.transpose(x), ops.plan.transpose(resident), ops.plan.reshape(ops.transpose(resident), [4])];
    column.write([[7, 9]]);
    x.data.set([0, 7, 2, 9]);
    for (const plan of plans) expect(Array.from(plan.run().read().data)).toEqual([0, 2, 7, 9]);
  });

  test.each([
    [() => ops.transpose(counting(2, 3), [0, 0]), /^transpose: axes is \[0, 0\]; expected each of the 2 axes/],
    [() => ops.transpose(counting(2, 3), [0, 2]), /^transpose: axes\[1\] is 2; expected -2 to 1/],
    [() => ops.reshape(counting(2, 3), [4, -1]), /^reshape: shape is \[4, -1\]; expected one for the 6 elements/],
    [() => ops.reshape(counting(2, 3), [-1, -1]), /^reshape: .* but one -1/],
    [() => ops.slice(counting(2), { step: 0 }), /^slice: step is 0/],
    [() => ops.slice(counting(2), { stop: 1 }), /^slice: unknown key "stop"/],
    [() => ops.slice({ ...counting(2), offset: 1 }), /^slice: .* inside its storage/],
    [() => ops.transpose(ops.cast(counting(2, 2), "int4")), /^transpose: x has dtype int4/],
  ])("refusal %#", (call, message) => expectRefusal(call, message));
});

describe("packed tensors", () => {
  test.each(["int4", "bit"])("of %s keep their odd rows through slices, uploads and pieces", (dtype) => {
    const values = ops.cast(ops.cast(ops.mul(noise([3001, 1001]), 7), dtype), "float32");
    const packed = ops.cast(values, dtype);
    for (const step of [1, -2, 9]) {
      const [rows, wanted] = [packed, values].map((x) => ops.slice(x, { start: 1500, end: step > 0 ? 2999 : 3, step }));
      const resident = ops.upload(rows);
      for (const form of [rows, resident, resident.read()]) {
        expect(
          Buffer.from(ops.cast(form, "float32").data.buffer).equals(Buffer.from(ops.copy(wanted).data.buffer)),
        ).toBe(true);
      }
    }
    expect(ops.toArray(ops.slice(packed, { end: 2 }))).toEqual(ops.toArray(ops.slice(values, { end: 2 })));
  });
});

describe("the rows of a compressed tensor", () => {
  const x = noise([6, 45]);
  const forms = [
    { dtype: "int8" },
    { dtype: "uint4" },
    { dtype: "bit" },
    { dtype: "float4_e2m1" },
    { dtype: "int8", blockSize: [6, 9] },
  ];

  test.each(forms)("%j are taken, sliced and joined, plain, resident and planned", (options) => {
    const plain = ops.compress(x, options);
    const values = ops.dequantize(plain);
    const before = ops.info().liveBytes;
    const resident = ops.upload(plain);
    const calls = [
      (on, y) => on.take(y, [5, 0, 5]),
      (on, y) => on.slice(y, { start: 1, step: 2 }),
      (on, y) => on.concat([y, y]),
    ];
    for (const call of calls) {
      for (const index of [plain, resident]) {
        const [result, plan] = [call(ops, index), call(ops.plan, index)];
        for (const rows of [result, plan.run()]) expect(ops.dequantize(rows)).toEqual(ops.copy(call(ops, values)));
        plan.dispose();
        result.dispose?.();
      }
    }
    resident.dispose();
    expect(ops.info().liveBytes).toBe(before);
  });

  test("are refused where blocks would be split or mixed", () => {
    const [tall, nibbles] = [ops.compress(x, { blockSize: [4, 9] }), ops.compress(x, { dtype: "int4" })];
    expectRefusal(() => ops.take(tall, [0]), /^take: x has blocks of 4 along axis 0/);
    expectRefusal(() => ops.concat([nibbles, ops.compress(x)]), /^concat: tensors\[1\] is int8 .*; expected int4/);
    expectRefusal(() => ops.concat([nibbles, x]), /^concat: tensors\[1\] .* expected a compressed tensor/);
    expectRefusal(() => ops.sqrt(nibbles), /^sqrt: x is compressed/);
  });
});
