import { setTimeout as sleep } from "node:timers/promises";
import { load } from "laneops";
import { expect, test } from "vitest";
import { runModule } from "./support/node.js";
import { expectRefusal, noise } from "./support/tensors.js";

const GIB = 2 ** 30;

test("an instance starts with a small heap", async () => {
  expect((await load()).info().heapBytes).toBeLessThanOrEqual(2 ** 21);
});

test("100,000 plain calls with refusals and no clean-up leave the memory flat", async () => {
  const ops = await load();
  const { data } = noise([64]);
  const calls = [
    (x) => ops.sqrt(x),
    (x) => ops.quantize(x, { scales: 0.1 }),
    (x) => ops.qr({ data: x, shape: [x.length, 1] }),
    (x) => ops.mean(x, { out: new Float64Array(1) }),
    (x) => ops.expand(x, [2, -1]),
    (x) => ops.toArray(x),
    (x) => ops.qr(x),
    (x) => ops.sqrt(x, { out: new Int8Array(3) }),
    (x) => ops.plan.cast(x, "int8", { out: new Int8Array(99) }),
    () => ops.plan.expand([1], [2 ** 31]),
  ];
  let refusals = 0;
  const repeat = (count) => {
    for (let i = 0; i < count; i++) {
      try {
        calls[i % calls.length](data.subarray(0, 1 + (i % 61)));
      } catch {
        refusals++;
      }
    }
    return ops.info();
  };
  const { liveBytes } = ops.info();
  const warm = repeat(1000);
  expect(repeat(100_000)).toEqual({ ...warm, liveBytes });
  expect(refusals).toBe(101_000 * 0.4);
});

test("results, resident tensors and plans survive growth", async () => {
  const ops = await load();
  const [result, x, out] = [ops.sqrt([4, 9]), ops.upload([16, 25]), new Float64Array(2)];
  const plan = ops.plan.sqrt(x, { out });
  plan.run();
  const { heapBytes } = ops.info();
  ops.alloc([2 ** 24]);
  expect(ops.info().heapBytes).toBeGreaterThan(heapBytes);
  expect([[...result.data], [...x.read().data]]).toEqual([
    [2, 3],
    [16, 25],
  ]);
  x.write([36, 49]);
  expect([...plan.run()]).toEqual([6, 7]);
});

test("running a plan allocates nothing in WebAssembly memory", async () => {
  const ops = await load();
  // With the holes filled, an allocation lands after the last tensor, and leaves its trace there.
  const changesHeap = (work) => {
    work();
    for (let size = 2 ** 16; size > 1; size /= 1.05) ops.alloc([Math.ceil(size)], "uint8");
    const last = ops.alloc([2 ** 20], "uint8");
    const rest = () => last.borrow(({ buffer, byteOffset }) => Buffer.from(buffer.slice(byteOffset)));
    const before = rest();
    work();
    return !rest().equals(before);
  };
  const x = noise([90, 70]);
  for (const plan of [ops.plan.qr(x), ops.plan.svd(x), ops.plan.softmax(ops.upload(x), { axis: 0 })]) {
    expect(changesHeap(() => plan.run())).toBe(false);
  }
  const square = ops.compile((x) => ops.matmul(ops.exp(x), x, { transposeB: true }));
  expect(changesHeap(() => square(x))).toBe(false);
  expect(changesHeap(() => ops.plan.qr(x).dispose())).toBe(true);
});

test("running a plan allocates nothing in JavaScript", async () => {
  const source = `
    import { load } from "laneops";
    const ops = await load();
    const bytesPerRun = (work) => {
      const repeat = () => {
        gc();
        const { heapUsed } = process.memoryUsage();
        for (let i = 0; i < 20_000; i++) work();
        return (process.memoryUsage().heapUsed - heapUsed) / 20_000;
      };
      return Math.min(repeat(), repeat(), repeat());
    };
    const x = new Float32Array(8);
    const plans = [ops.plan.add(ops.upload(x), 1), ops.plan.sqrt(x, { out: x })];
    console.log(JSON.stringify([...plans.map((plan) => bytesPerRun(() => plan.run())), bytesPerRun(() => ops.sqrt(x))]));`;
  const [resident, staged, plainCall] = JSON.parse(await runModule(source, ["--min-semi-space-size=64"]));
  // The smallest object takes 16 bytes.
  expect(Math.max(resident, staged)).toBeLessThan(8);
  expect(plainCall).toBeGreaterThan(64);
});

test("addresses above 2 GiB work, and what does not fit beside them is refused", async () => {
  const ops = await load();
  const low = ops.alloc([2 * GIB + 2 ** 22], "uint8");
  const last = low.view({ shape: [2], offset: low.shape[0] - 2 }).write(Uint8Array.of(4, 9));
  const high = ops.upload(noise([2 ** 20]));
  expect(ops.toArray(ops.sqrt(last))).toEqual([2, 3]);
  expect(ops.plan.mean(high).run().read()).toEqual(ops.mean(noise([2 ** 20])));
  expect(high.borrow((data) => data.byteOffset)).toBeGreaterThan(2 * GIB);
  expectRefusal(() => ops.alloc([2 * GIB], "uint8"), /^alloc: 2147483648 bytes do not fit/, 207001);
  expect(ops.toArray(ops.sqrt([4]))).toEqual([2]);
});

test("a size that does not fit is refused at once, and never rounded", async () => {
  const ops = await load();
  const before = ops.info();
  const one = Float32Array.of(1);
  expectRefusal(() => ops.alloc([65536, 16385], "float32"), /4295229440 bytes/, 207001);
  expectRefusal(() => ops.expand(one, [65536, 16385]), /4295229440 bytes/, 207001);
  expectRefusal(() => ops.plan.expand(one, [65536, 16385]), /4295229440 bytes/, 207001);
  expectRefusal(() => ops.upload({ data: one, shape: [65536, 16385], strides: [0, 0] }), /^upload/, 207001);
  expectRefusal(() => ops.qr({ data: new Float32Array(0), shape: [40_000, 0] }, { mode: "complete" }), /^qr/, 207001);
  expectRefusal(() => ops.toArray({ data: [], shape: [2 ** 40, 0] }), /^toArray/, 207001);
  expectRefusal(() => ops.alloc([2 ** 27 + 1, 2 ** 27 + 1], "uint8"), /more than 2\^53 bytes/, 207001);
  expectRefusal(() => ops.alloc([2 ** 40, 2 ** 40]), /overflows int64/);
  expectRefusal(() => ops.expand(one, [2n ** 53n + 1n]), /9007199254740993/);
  expect(ops.info()).toEqual(before);
  expect(ops.expand(one, [0, 2 ** 53 - 1]).shape).toEqual([0, 2 ** 53 - 1]);
});

test("the garbage collector frees what was not disposed", async () => {
  const ops = await load();
  const { liveBytes } = ops.info();
  const kept = (() => ops.plan.sqrt(ops.upload([4, 9]).view({ shape: [1], offset: 1 })))();
  const withPlan = ops.info().liveBytes;
  (() => ops.plan.qr(ops.alloc([100, 100])))();
  for (let i = 0; i < 100 && ops.info().liveBytes > withPlan; i++) await sleep(10, globalThis.gc());
  expect(ops.info().liveBytes).toBe(withPlan);
  expect(ops.toArray(kept.run())).toEqual([3]);
  kept.dispose();
  expect(ops.info().liveBytes).toBe(liveBytes);
});
