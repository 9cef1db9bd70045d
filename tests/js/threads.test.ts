import { describe, expect, test } from "vitest";
import { BUILDS, loadBuild } from "./support/builds.js";
import { runModule } from "./support/node.js";
import { expectSameBits, noise, readAll } from "./support/tensors.js";

const CASES = [
  ["sqrt", [1_300_001], { dtype: "complex64" }],
  ["quantize", [1201, 1203], { scales: 0.01, dtype: "hifloat8" }],
  ["mean", [3_000_001]],
  ["mean", [3001, 1001], { axis: 0 }],
  ["globalAveragePool", [3, 65, 129, 127]],
  ["calibrate", [1201, 1203], { axis: 1 }],
  ["qr", [100_003, 4, 4]],
  ["qr", [37, 90, 80]],
  ["qr", [530, 515]],
  ["lstsq", [3001, 50], noise([3001])],
];

describe.each(BUILDS)("the %s build", async (build) => {
  const single = await loadBuild(build);
  const parallel = [await loadBuild(build, { threads: 2 }), await loadBuild(build, { threads: 5 })];

  test("reports its threads", () => {
    const reports = [single, ...parallel].map((ops) => ops.info());
    expect(reports).toMatchObject([1, 2, 5].map((threads) => ({ threads, relaxedSimd: build === "relaxed" })));
  });

  test.each(CASES)("%s of %j has the same bits on any number of threads", (op, shape, ...rest) => {
    const x = noise(shape);
    const expected = single[op](x, ...rest);
    for (const ops of parallel) {
      expectSameBits(ops[op](x, ...rest), expected);
      const resident = ops.upload(x);
      const plan = ops.plan[op](resident, ...rest);
      const result = readAll(plan.run());
      expectSameBits(typeof expected.rank === "number" ? { ...result, rank: result.rank.data[0] } : result, expected);
      plan.dispose();
      resident.dispose();
    }
  });
});

test("dropped instances are freed, workers included", async () => {
  const output = await runModule(`
    import { once } from "node:events";
    import { load } from "laneops";
    const ends = [];
    process.on("worker", (worker) => ends.push(once(worker, "exit")));
    const freed = new FinalizationRegistry((resolve) => resolve());
    const { Memory } = WebAssembly;
    WebAssembly.Memory = function (limits) {
      const memory = new Memory(limits);
      ends.push(new Promise((resolve) => freed.register(memory, resolve)));
      return memory;
    };
    for (let i = 0; i < 2; i++) await load({ threads: 2 }).then((ops) => void ops.mean(ops.alloc([2 ** 22])));
    const collector = setInterval(gc, 10);
    console.log((await Promise.all(ends)).length);
    clearInterval(collector);
  `);
  expect(output).toBe("4\n");
});

test("dispose ends the workers, and the instance then refuses calls", async () => {
  const output = await runModule(`
    import { once } from "node:events";
    import { load } from "laneops";
    const ends = [];
    process.on("worker", (worker) => ends.push(once(worker, "exit")));
    const ops = await load({ threads: 3 });
    ops.mean(ops.alloc([2 ** 22]));
    const keepAlive = setInterval(() => {}, 10);
    ops.dispose();
    ops.dispose();
    console.log((await Promise.all(ends)).length);
    clearInterval(keepAlive);
    try { ops.sqrt(4); } catch (error) { console.log(error.name); }
  `);
  expect(output).toBe("2\nOpError\n");
});

test("a plan keeps its workers when the rest of the instance is dropped", async () => {
  const output = await runModule(`
    import { setTimeout } from "node:timers/promises";
    import { load } from "laneops";
    process.on("worker", (worker) => worker.on("exit", () => console.log("ended")));
    const plan = await load({ threads: 2 }).then((ops) => ops.plan.mean(ops.alloc([2 ** 22]).write(3)));
    for (let i = 0; i < 10; i++) await setTimeout(10, gc());
    console.log(plan.run().read().data[0]);
  `);
  expect(output).toBe("3\n");
});

describe("the work runs on one thread", () => {
  const program = (before = "") => `
    import { load } from "laneops";
    ${before}
    const lines = [];
    const ops = await load({ threads: 3, log: (line) => lines.push(line) });
    console.log(ops.info().threads, ops.sqrt(9).data[0], lines[0]);
  `;

  test("when shared memory is refused", async () => {
    const refuse = `WebAssembly.Memory = function () { throw new RangeError("Out of memory"); };`;
    expect(await runModule(program(refuse))).toBe('1 3 load: one thread, after "RangeError: Out of memory"\n');
  });

  test("when workers are not permitted", async () => {
    const permission = process.allowedNodeEnvironmentFlags.has("--permission") ? "" : "experimental-";
    const flags = [`--${permission}permission`, "--allow-fs-read=*", "--no-warnings"];
    expect(await runModule(program(), flags)).toMatch(/^1 3 load: one thread, after .*restricted/);
  });

  test("when the second worker fails after the first has started", async () => {
    const breakSecond = `
      import threads from "node:worker_threads";
      import { syncBuiltinESMExports } from "node:module";
      let count = 0;
      threads.Worker = class extends threads.Worker {
        constructor(script, options) { super(count++ ? "throw new Error('broken')" : script, options); }
      };
      syncBuiltinESMExports();`;
    expect(await runModule(program(breakSecond))).toBe('1 3 load: one thread, after "Error: broken"\n');
  });
});

test("Node exits by itself, having printed nothing", async () => {
  const output = await runModule(`
    import { load } from "laneops";
    const ops = await load({ threads: 3 });
    console.log(ops.info().threads, ops.mean(ops.alloc([2 ** 22]).write(3)).data[0]);
  `);
  expect(output).toBe("3 3\n");
});
