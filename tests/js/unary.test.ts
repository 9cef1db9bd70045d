import { describe, expect, test } from "vitest";
import { BUILDS, loadBuild } from "./support/builds.js";
import { expectRefusal, noise, ulpAt, unitRoundoff, valuesOf } from "./support/tensors.js";

/** By a series of positive terms, summed from the smallest. */
function erf(x) {
  if (Math.abs(x) > 6) return Math.sign(x);
  let sum = 1;
  for (let n = Math.ceil(20 + 20 * Math.abs(x)); n > 0; n--) sum = 1 + (sum * 2 * x * x) / (2 * n + 1);
  return x * ((2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum);
}

const roundToEven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));
const sigmoid = (x) => (x < 0 ? Math.exp(x) / (1 + Math.exp(x)) : 1 / (1 + Math.exp(-x)));
const gated = (gate) => (x) => (x === -Infinity ? 0 : x * gate(x));

/** The name, the reference, the error allowed in ulps or, for an activation, in u |x|, and options. */
const FUNCTIONS = [
  ["abs", Math.abs, 0],
  ["neg", (x) => -x, 0],
  ["sign", (x) => Math.sign(x) + 0, 0],
  ["floor", Math.floor, 0],
  ["ceil", Math.ceil, 0],
  ["round", roundToEven, 0],
  ["relu", (x) => Math.max(x, 0), 0],
  ["reciprocal", (x) => 1 / x, 0.5],
  ["rsqrt", (x) => 1 / Math.sqrt(x), 4],
  ["exp", Math.exp, 4],
  ["log", Math.log, 4],
  ["sin", Math.sin, 4],
  ["cos", Math.cos, 4],
  ["tanh", Math.tanh, 4],
  ["sigmoid", sigmoid, 4],
  ["erf", erf, 4],
  ["silu", gated(sigmoid), 4],
  ["gelu", gated((x) => (1 + erf(x * Math.SQRT1_2)) / 2), 4],
  ["gelu", gated((x) => sigmoid(Math.sqrt(8 / Math.PI) * (x + 0.044715 * x ** 3))), 4, { approximate: "tanh" }],
];

const SPECIAL = [0, -0, 0.5, 1.5, -2.5, 1e-45, 88.7, -103, 1e22, 3.4e38, Infinity, -Infinity, Number.NaN];
const sweep = new Float32Array(Uint32Array.from({ length: 30_000 }, (_, i) => i * 143_167).buffer);
const ordinary = noise([10_000], Float64Array).data.map((x) => 9 * x);
const INPUTS = [
  { data: Uint16Array.from({ length: 2 ** 16 }, (_, code) => code), dtype: "float16" },
  { data: Float32Array.from([...SPECIAL, ...sweep, ...ordinary]), dtype: "float32" },
  { data: Float64Array.from([...SPECIAL, 5e-324, 709.7, -745, 1e300, ...ordinary]), dtype: "float64" },
].map((x) => ({ ...x, shape: [x.data.length] }));
const OVERFLOWS = { float16: 2 ** 16, float32: 2 ** 128, float64: Infinity };

function errorOf(name, dtype, x, exact, result) {
  const clamped = (value) => Math.min(Math.max(value, -OVERFLOWS[dtype]), OVERFLOWS[dtype]);
  if (Object.is(clamped(exact), clamped(result))) return 0;
  const distance = Math.abs(clamped(result) - clamped(exact));
  if (name.endsWith("lu") && name !== "relu")
    return distance / Math.max(unitRoundoff(dtype) * Math.abs(x), ulpAt(0, dtype));
  return distance === 0 ? Infinity : distance / ulpAt(exact, dtype);
}

describe.each(BUILDS)("%s", async (build) => {
  const ops = await loadBuild(build);

  test.each(FUNCTIONS)(
    "%s is accurate on every float16, and on floats and doubles",
    (name, reference, allowed, options) => {
      for (const x of INPUTS) {
        // The references that are built on erf are not themselves that good in float64.
        const slack = x.dtype !== "float64" || allowed < 1 ? 0 : name === "erf" || name === "gelu" ? 40 : 1;
        const results = valuesOf(ops[name](x, options));
        const wrong = valuesOf(x).filter(
          (value, i) => !(errorOf(name, x.dtype, value, reference(value), results[i]) <= allowed + slack),
        );
        expect(wrong.slice(0, 5), x.dtype).toEqual([]);
      }
    },
  );

  test("exact functions keep a dtype, and the others give floats", () => {
    const bytes = Int8Array.of(-128, 4);
    expect(ops.abs(bytes).data).toEqual(Int8Array.of(-128, 4));
    expect(ops.abs(bytes, { dtype: "int16" }).data).toEqual(Int16Array.of(128, 4));
    expect(ops.floor(BigInt64Array.of(2n ** 62n + 1n)).data).toEqual(BigInt64Array.of(2n ** 62n + 1n));
    expect(ops.reciprocal(bytes).data).toEqual(Float32Array.of(-1 / 128, 0.25));
    expect(ops.exp(BigInt64Array.of(0n)).data).toEqual(Float64Array.of(1));
  });

  test("complex numbers work in abs and neg, and are refused by name elsewhere", () => {
    const z = { data: Float32Array.of(3, -4), shape: [1], dtype: "complex64" };
    expect(ops.abs(z)).toEqual({ data: Float32Array.of(5), shape: [1], dtype: "float32" });
    expect(ops.neg(z).data).toEqual(Float32Array.of(-3, 4));
    expectRefusal(() => ops.exp(z), /exp: x has dtype complex64/);
    expectRefusal(() => ops.exp([1], { dtype: "int32" }), /dtype is int32/);
    expectRefusal(() => ops.gelu([1], { approximate: "erf" }), /approximate/);
  });
});
