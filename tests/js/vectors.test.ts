// Every conformance vector, on each build, as a plain call and as a plan. tests/vectors/README.md has the format.
import { readdirSync, readFileSync } from "node:fs";
import { assert, describe, expect, test } from "vitest";
import { BUILDS, loadBuild } from "./support/builds.js";
import { checkQr } from "./support/matrices.js";
import { ARRAYS, bytesOf, countOf, expectRefusal, partsOf, readAll, ulpAt, valuesOf } from "./support/tensors.js";

const folder = new URL("../vectors/", import.meta.url);
const files = readdirSync(folder).filter((name) => name.endsWith(".jsonl"));

function revive(_, value) {
  if (value?.base64 === undefined) return value;
  const { base64, ...header } = value;
  return { ...header, data: new ARRAYS[value.dtype](Uint8Array.from(Buffer.from(base64, "base64")).buffer) };
}

function checkHeader(actual, expected) {
  const { dtype, shape } = expected;
  assert.deepEqual([actual.dtype, actual.shape], [dtype, shape]);
  assert(actual.data instanceof ARRAYS[dtype] && actual.data.length === countOf(shape) * partsOf(dtype));
}

function checkValues(actual, expected, { ulp = 0, abs = 0 } = {}) {
  checkHeader(actual, expected);
  const values = valuesOf(actual);
  valuesOf(expected).forEach((wanted, index) => {
    const value = values[index];
    if (Object.is(value, wanted)) return;
    const mayDiffer = (ulp > 0 || abs > 0) && Number.isFinite(wanted) && (abs > 0 || value !== wanted);
    const near = mayDiffer && Math.abs(value - wanted) <= ulp * ulpAt(wanted, expected.dtype) + abs;
    assert(near, `element ${index} is ${value}; expected ${wanted}`);
  });
}

function checkResult(result, vector) {
  const { op, args, expect: expected } = vector;
  if (op === "qr") {
    assert.sameMembers(Object.keys(result), Object.keys(expected));
    for (const key in expected) checkHeader(result[key], expected[key]);
    checkQr(result, args[0], expected.r);
    if (expected.permutation?.data) checkValues(result.permutation, expected.permutation);
  } else if (op === "lstsq") {
    checkValues(result.x, expected.x, vector);
    // A plain call on one matrix gives a number.
    if (typeof result.rank === "number")
      assert.deepEqual([[], result.rank], [expected.rank.shape, ...expected.rank.data]);
    else checkValues(result.rank, expected.rank);
  } else if (op === "eigh" || op === "svd") {
    assert.sameMembers(Object.keys(result), Object.keys(expected));
    for (const key in expected) checkValues(result[key], expected[key], vector);
  } else if (op === "calibrate") {
    checkValues(result.scales, expected.scales);
    if (expected.zeroPoints) checkValues(result.zeroPoints, expected.zeroPoints);
    else assert.notProperty(result, "zeroPoints");
  } else if (args.at(-1).out) {
    const storage = ({ data, dtype }) => ({ data, dtype, shape: [data.length / partsOf(dtype)] });
    assert.strictEqual(result, args.at(-1).out);
    checkValues(storage(result), storage(expected), vector);
  } else {
    checkValues(result, expected, vector);
  }
  if (op === "expand") assert(bytesOf(result.data).equals(bytesOf(expected.data)), "bits were changed");
}

const INTERFACES = {
  "plain call": (ops, { op, args }) => ops[op](...args),
  plan(ops, { op, args }) {
    const plan = ops.plan[op](...args);
    const out = plan.run();
    const result = out === args.at(-1)?.out ? out : readAll(out);
    plan.dispose();
    return result;
  },
};

describe.each(BUILDS)("the %s build", (build) => {
  const instances = new Map();

  describe.each(Object.keys(INTERFACES))("as a %s", (name) => {
    test.each(files)("%s", async (file) => {
      const failures = [];
      for (const line of readFileSync(new URL(file, folder), "utf8").trim().split("\n")) {
        const vector = JSON.parse(line, revive);
        if (!instances.has(vector.soc)) instances.set(vector.soc, await loadBuild(build, { soc: vector.soc }));
        const ops = instances.get(vector.soc);
        const run = () => INTERFACES[name](ops, vector);
        try {
          if (vector.status) expectRefusal(run, `^${vector.op}: `, vector.status);
          else checkResult(run(), vector);
        } catch (error) {
          failures.push(`${vector.op}, ${vector.name}: ${error.message}`);
        }
      }
      expect(failures).toEqual([]);
      for (const ops of instances.values()) expect(ops.info().relaxedSimd).toBe(build === "relaxed");
    });
  });
});
