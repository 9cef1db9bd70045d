import { load } from "laneops";
import { describe, expect, test, vi } from "vitest";
import { randomArguments, randomProgram } from "./support/programs.js";
import { expectRefusal, noise } from "./support/tensors.js";

const ops = await load();
const floats = (...values) => new Float32Array(values);

/** Any NaN stands for any other. */
function expectSameValues(instance, got, wanted, message) {
  const { data, shape, dtype } = instance.copy(wanted);
  expect({ shape: got.shape, dtype: got.dtype }, message).toEqual({ shape, dtype });
  const [ours, theirs] =
    dtype === "float16" ? [got, wanted].map((x) => instance.cast(x, "float32").data) : [got.data, data];
  expect(ours.length, message).toBe(theirs.length);
  expect(
    ours.findIndex((value, i) => !Object.is(value, theirs[i])),
    message,
  ).toBe(-1);
}

test.each([
  [1, 0, Number(process.env.PROGRAMS ?? 250)],
  [2, 1000, 50],
])(
  "random programs on %i threads give the bits of the separate calls",
  { timeout: 600_000 },
  async (threads, first, programs) => {
    const lines = [];
    const instance = await load({ threads, log: (line) => lines.push(line) });
    for (let seed = first; seed < first + programs; seed++) {
      const [program, args] = [randomProgram(ops, seed), randomArguments(ops, seed)];
      const compiled = instance.compile(randomProgram(instance, seed));
      const results = compiled(...args);
      for (const [index, wanted] of program(...args).entries())
        expectSameValues(ops, results[index], wanted, `seed ${seed}`);
      compiled.dispose();
    }
    expect(lines.filter((line) => line.includes("fused in tiles")).length).toBeGreaterThan(programs / 4);
    instance.dispose();
  },
);

describe("a compiled function", () => {
  test("is recorded once for each set of shapes and dtypes, whatever the strides and the numbers", () => {
    const body = vi.fn((x, gain) => ops.reshape(ops.mul(ops.reshape(x, [-1]), gain), x.shape));
    const scale = ops.compile(body);
    const x = { data: floats(1, 2, 3, 4), shape: [2, 2] };
    expect(scale(x, 2)).toEqual({ data: floats(2, 4, 6, 8), shape: [2, 2], dtype: "float32" });
    expect(scale(ops.transpose(x), 0.5).data).toEqual(floats(0.5, 1.5, 1, 2));
    expect(scale(ops.upload(x), -1).data).toEqual(floats(-1, -2, -3, -4));
    expect(body).toHaveBeenCalledTimes(1);
    expect(scale(floats(1), 3).data).toEqual(floats(3));
    expect(body).toHaveBeenCalledTimes(2);
  });

  test("treats a number beside integers as the plain call does", () => {
    const scale = ops.compile((x, gain) => ops.mul(x, gain));
    for (const gain of [2, 0.5, 3]) expect(scale(Uint8Array.of(3), gain)).toEqual(ops.mul(Uint8Array.of(3), gain));
    expectRefusal(() => scale(Uint8Array.of(3), 300), /^mul: b has a whole number that uint8 cannot hold/);
    const pack = ops.compile((x, scales) => ops.quantize(x, { scales }));
    expect([0.5, 0.25].map((scales) => pack(floats(1), scales).data[0])).toEqual([2, 4]);
  });

  test("returns the structure that its body did, as plain results of their own", () => {
    const x = floats(1, 4);
    const result = ops.compile((x) => {
      const root = ops.sqrt(x);
      return { same: x, twice: [root, root], note: "text", fit: ops.lstsq([[1], [2]], root) };
    })(x);
    expect(result).toMatchObject({
      same: { data: x },
      twice: [{ data: floats(1, 2) }, { data: floats(1, 2) }],
      note: "text",
    });
    expect(result.fit).toEqual(ops.lstsq([[1], [2]], floats(1, 2)));
    expect(new Set([x, result.same.data, ...result.twice.map(({ data }) => data)]).size).toBe(4);
  });

  test("takes and returns compressed tensors and calibrations", () => {
    const w = noise([40, 70]);
    const packed = ops.compile((w) => ops.compress(w, { dtype: "int4" }))(w);
    expect(packed).toEqual(ops.compress(w, { dtype: "int4" }));
    const rows = (x, w, chosen) => ops.matmul(x, ops.take(w, chosen), { transposeB: true });
    const x = noise([70]);
    for (const index of [packed, ops.upload(packed)]) {
      expect(ops.compile(rows)(x, index, [3, 1])).toEqual(rows(x, packed, [3, 1]));
      expect(ops.compile((w) => w)(index)).toEqual(packed);
    }
    const params = ops.compile((w) => ops.calibrate(w, { axis: 0 }))(w);
    expect(JSON.stringify(params)).toBe(JSON.stringify(ops.calibrate(w, { axis: 0 })));
    expect(ops.compile((w, params) => ops.quantize(w, params))(w, params)).toEqual(ops.quantize(w, params));
  });

  test("sees the current contents of what it closes over, and keeps that alive", () => {
    const before = ops.info().liveBytes;
    const [plain, resident] = [{ data: floats(1, 2, 3, 4), shape: [2, 2] }, ops.upload(floats(10))];
    const shift = ops.compile((x) => ops.add(ops.add(x, ops.reshape(ops.transpose(plain), [4])), ops.neg(resident)));
    expect(shift(0).data).toEqual(floats(-9, -7, -8, -6));
    plain.data.fill(5);
    resident.write(floats(1)).dispose();
    expect(shift(1).data).toEqual(floats(5, 5, 5, 5));
    shift.dispose();
    expect(ops.info().liveBytes).toBe(before);
    expectRefusal(() => shift(1), /^compile: the function has been disposed/);
  });

  test("can call another", () => {
    const square = ops.compile((x) => ops.mul(x, x));
    expect(ops.compile((x) => square(square(x)))(floats(2)).data).toEqual(floats(16));
  });

  test("keeps a bounded number of plans", () => {
    const twice = ops.compile((x) => ops.add(x, [1]));
    const liveAfter = (first) => {
      for (let length = first; length < first + 100; length++) twice(new Float32Array(length));
      return ops.info().liveBytes;
    };
    expect(liveAfter(101)).toBeLessThanOrEqual(liveAfter(201) + 1024);
    expect(liveAfter(301)).toBeLessThanOrEqual(liveAfter(1) + 1024);
  });
});

describe("memory", () => {
  const chain = (ops, x) => ops.minimum(ops.sqrt(ops.abs(ops.add(ops.mul(x, 1.5), 0.25))), 2);

  test.each([[[2 ** 24]], [[2, 2 ** 23]], [[1, 4, 2048, 2048]]])("five steps on %j stream", async (shape) => {
    const fresh = await load();
    const { data } = fresh.compile((x) => fresh.reshape(chain(fresh, x), [4096, -1]))({
      data: new Float32Array(2 ** 24).fill(2.5, -1),
      shape,
    });
    expect([data[0], data.at(-2), data.at(-1)]).toEqual([0.5, 0.5, 2]);
    expect(fresh.info().heapBytes).toBeLessThan(8 * 2 ** 20);
  });

  test("the workspace of a dead value is used again", async () => {
    const lines = [];
    const logged = await load({ log: (line) => lines.push(line) });
    logged.compile((x) => {
      for (let step = 0; step < 20; step++) x = logged.softmax(x, { axis: 0 });
      return x;
    })(noise([500, 500]));
    expect(Number(/workspace: (\d+)/.exec(lines.at(-1))[1])).toBeLessThan(3 * 500 * 500 * 4);
  });
});

describe("refusals", () => {
  test("name the operator, with the user's line in the stack", () => {
    const broken = ops.compile(function userCode(x) {
      return ops.add(ops.sqrt(x), [1, 2, 3]);
    });
    expectRefusal(() => broken(floats(1, 2)), /^add: a has shape \[2\] and b has \[3\]/);
    expect(() => broken(floats(1, 2))).toThrow(expect.objectContaining({ stack: expect.stringContaining("userCode") }));
    expect(broken(floats(4)).data).toEqual(floats(3, 4, 5));
    const pick = ops.compile((x, indices) => ops.take(ops.neg(x), indices));
    expectRefusal(() => pick(floats(1), Int32Array.of(7)), /^take: .*7/);
  });

  test.each([
    [(x) => x.data, /^compile: a placeholder has no data yet/],
    [(x) => x * 2, /^compile: a placeholder has no value/],
    [(x) => ops.toArray(x), /^toArray: x is a placeholder, which has no data yet/],
    [(x) => ops.upload(x), /^upload: x is a placeholder/],
    [(x) => ops.sqrt(x, { out: floats(0) }), /^sqrt: out is given inside compile/],
    [(x) => ops.plan.sqrt(x), /^sqrt: a plan is made inside compile/],
    [() => undefined, /^compile: the function returned no tensor/],
    [async (x) => x, /^compile: the function is async/],
  ])("%s", (body, message) => {
    expectRefusal(() => ops.compile(body)(floats(1)), message);
    expect(ops.sqrt(floats(4)).data).toEqual(floats(2));
  });

  test("a placeholder is of no use once its function has returned", () => {
    let kept: unknown;
    ops.compile((x) => {
      kept = x;
      return x;
    })(1);
    expectRefusal(() => ops.sqrt(kept), /^sqrt: x is a placeholder of a compiled function that has returned/);
  });
});
