import fc from "fast-check";
import { load } from "laneops";
import { describe, expect, test } from "vitest";
import { expectRefusal } from "./support/tensors.js";

const ops = await load();

describe("resident tensors", () => {
  test("start as zeros, even in reused memory", () => {
    ops.alloc([100], "int32").write(7).dispose();
    expect(ops.alloc([100], "int32").read()).toEqual({ data: new Int32Array(100), shape: [100], dtype: "int32" });
  });

  test("views share storage, and count their offset from their parent's", () => {
    const x = ops.upload([0, 1, 2, 3, 4, 5]);
    const tail = x.view({ shape: [2, 2], offset: 2 });
    const column = tail.view({ shape: [2], strides: [2], offset: 1 });
    expect(ops.toArray(column)).toEqual([3, 5]);
    column.write(Float64Array.of(30, 50));
    expect(ops.toArray(x)).toEqual([0, 1, 2, 30, 4, 50]);
    expect(tail.borrow((data) => [...data])).toEqual([2, 30, 4, 50]);
    expectRefusal(() => tail.view({ shape: [5] }), /^view: .*inside its storage/);
    expectRefusal(() => tail.view({ shape: [1], stride: [1] }), /unknown key "stride"/);
    expectRefusal(() => column.borrow(() => {}), /not contiguous/);
  });

  test("write converts tensors, and refuses what does not fit", () => {
    const x = ops.alloc([2, 2], "float16");
    expect(
      ops.toArray(
        x.write([
          [1, 2],
          [3, 4],
        ]),
      ),
    ).toEqual([
      [1, 2],
      [3, 4],
    ]);
    expectRefusal(() => x.write(new Uint16Array(2)), /length 2; expected 4/);
    expectRefusal(() => x.write(new Float32Array(4)), /expected a Uint16Array/);
    expectRefusal(() => x.write([1, 2]), /shape \[2\]; expected \[2, 2\]/);
    expect(ops.toArray(x.write(new Uint16Array(4).fill(0x3c00)))).toEqual([
      [1, 1],
      [1, 1],
    ]);
  });

  test("no call is allowed while one is borrowed", () => {
    const x = ops.alloc([1]);
    const plan = ops.plan.sqrt(x);
    const calls = [
      () => ops.sqrt(1),
      () => ops.alloc([1]),
      () => ops.plan.sqrt(x),
      () => plan.run(),
      () => x.read(),
      () => x.dispose(),
    ];
    for (const call of calls) expectRefusal(() => x.borrow(call), /inside the callback of borrow/);
    x.borrow((data) => data.fill(4));
    expect(ops.toArray(plan.run())).toEqual([2]);
  });

  test("belong to one instance", async () => {
    const other = await load();
    expectRefusal(() => other.sqrt(ops.alloc([1])), /x belongs to another instance/);
    expectRefusal(() => ops.sqrt(ops.plan.sqrt(1)), /x is a plan/);
  });

  test("dispose is Symbol.dispose", () => {
    for (const handle of [ops.alloc([1]), ops.plan.sqrt(1)]) expect(handle[Symbol.dispose]).toBe(handle.dispose);
  });
});

describe("plans", () => {
  test("see the current contents of arrays, and read plain numbers once", () => {
    const [x, scales] = [Float32Array.of(1, 2), [1]];
    const plan = ops.plan.quantize(x, { scales });
    x[0] = 9;
    scales[0] = 2;
    expect(ops.toArray(plan.run())).toEqual([9, 2]);
    structuredClone(x.buffer, { transfer: [x.buffer] });
    expectRefusal(() => plan.run(), /detached/);
  });

  test("own outputs that are shaped like the call's result", () => {
    const a = [
      [3, 0],
      [4, 5],
    ];
    expect(Object.keys(ops.plan.qr(a, { mode: "r", pivoting: true }).out)).toEqual(["r", "permutation"]);
    expect(ops.toArray(ops.plan.lstsq(a, [3, 9]).run().rank)).toBe(2);
    const params = ops.plan.calibrate(a, { dtype: "uint8", axis: 1 });
    const packed = ops.plan.quantize(a, params.out);
    params.run();
    expect(packed.run().read()).toEqual(ops.quantize(a, ops.calibrate(a, { dtype: "uint8", axis: 1 })));
  });
});

test("any order of alloc, view, plan, run, borrow, growth and dispose agrees with a model", async () => {
  /** Each action takes the instance, the model's tensors and plans, and two random numbers. */
  const pick = (list, seed) => list[seed % list.length];
  const whileAlive = (items, act) => (items.every(({ alive }) => alive) ? act() : expectRefusal(act, /disposed/));
  const ACTIONS = {
    alloc({ ops, tensors }, length) {
      tensors.push({ real: ops.alloc([length], "int32"), values: new Int32Array(length), alive: true });
    },
    view({ tensors }, a, b) {
      const parent = pick(tensors, a);
      const offset = b % (parent.values.length + 1);
      const values = parent.values.subarray(offset);
      whileAlive([parent], () =>
        tensors.push({ real: parent.real.view({ shape: [values.length], offset }), values, alive: true }),
      );
    },
    plan({ ops, tensors, plans }, a) {
      const x = pick(tensors, a);
      whileAlive([x], () => {
        const real = ops.plan.copy(x.real);
        const out = { real: real.out, values: new Int32Array(x.values.length), alive: true };
        tensors.push(out);
        plans.push({ real, x, out, alive: true });
      });
    },
    run({ plans }, a) {
      const plan = pick(plans, a);
      if (plan) whileAlive([plan], () => plan.real.run() && plan.out.values.set(plan.x.values));
    },
    borrow({ tensors }, a, b) {
      const x = pick(tensors, a);
      whileAlive([x], () => x.real.borrow((data) => data.fill(b) && x.values.fill(b)));
    },
    grow({ ops }) {
      ops.alloc([Math.min(ops.info().heapBytes, 2 ** 23)], "uint8").dispose();
    },
    dispose({ tensors, plans }, a, b) {
      const item = pick(b % 2 ? tensors : plans, a);
      item?.real.dispose();
      for (const ended of [item, item?.out]) if (ended) ended.alive = false;
    },
  };

  const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(ACTIONS)), fc.nat(40), fc.nat(40)), {
    maxLength: 60,
    size: "max",
  });
  const property = fc.asyncProperty(steps, async (list) => {
    const world = { ops: await load(), tensors: [], plans: [] };
    const { liveBytes } = world.ops.info();
    for (const [action, a, b] of [["alloc", 9], ...list]) {
      ACTIONS[action](world, a, b);
      for (const x of world.tensors) whileAlive([x], () => expect(x.real.read().data.join()).toBe(x.values.join()));
    }
    for (const { real } of [...world.tensors, ...world.plans]) real.dispose();
    expect(world.ops.info().liveBytes).toBe(liveBytes);
  });
  await fc.assert(property, { seed: 2027, numRuns: 100 });
});
