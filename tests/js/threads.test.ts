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

test("the workers of an instance end when it has been collected", async () => {
  const output = await runModule(`
    import { once } from "node:events";
    import { load } from "laneops";
    let ended;
    process.once("worker", (worker) => { ended = once(worker, "exit"); });
    await load({ threads: 2 }).then((ops) => void ops.sqrt(4));
    const collector = setInterval(gc, 10);
    await ended;
    clearInterval(collector);
    console.log("ended");
  `);
  expect(output).toBe("ended\n");
});

test("Node exits by itself, having printed nothing", async () => {
  const output = await runModule(`
    import { load } from "laneops";
    const ops = await load({ threads: 3 });
    console.log(ops.info().threads, ops.mean(ops.alloc([2 ** 22]).write(3)).data[0]);
  `);
  expect(output).toBe("3 3\n");
});
