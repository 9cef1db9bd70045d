import { load } from "laneops";
import { describe, expect, test } from "vitest";
import { BUILDS, loadBuild } from "./support/builds.js";
import { DTYPES, expectRefusal, expectSameBits, noise, placesOf, ulpAt, valuesOf } from "./support/tensors.js";

const ops = await load();
const typed = (values, dtype) => ops.cast(values, dtype);
const expectResult = (result, dtype, values) => expect([result.dtype, valuesOf(result)]).toEqual([dtype, values]);

const REAL = DTYPES.filter((dtype) => !dtype.startsWith("complex"));
const bitsOf = (dtype) => Number(dtype.match(/\d+/)?.[0] ?? 1);
const isInteger = (dtype) => dtype.includes("int");

/** The first dtype, from the narrowest up, that is of the higher kind and holds what the two have of that kind. */
function promoted(...pair) {
  const dtypes = pair.map((dtype) => (dtype.includes("float8") ? "float32" : dtype));
  const has = (pattern) => dtypes.some((dtype) => pattern.test(dtype));
  if (has(/complex/)) return has(/complex128|float64/) ? "complex128" : "complex64";
  const floats = new Set(dtypes.filter((dtype) => dtype.includes("float")));
  if (floats.size > 0) return floats.size === 1 ? [...floats][0] : has(/float64/) ? "float64" : "float32";
  const holds = (wide, dtype) =>
    wide[0] === dtype[0]
      ? bitsOf(wide) >= bitsOf(dtype)
      : wide[0] !== "u" || dtype === "bool"
        ? bitsOf(wide) > bitsOf(dtype)
        : false;
  const ladder = ["bool", "uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64"];
  return ladder.find((wide) => dtypes.every((dtype) => holds(wide, dtype))) ?? "float64";
}

const distance = (a, b) => (a > b ? a - b : b - a);

const FUNCTIONS = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  maximum: (a, b) => (typeof a === "bigint" ? (a + b + distance(a, b)) / 2n : Math.max(a, b)),
  minimum: (a, b) => (typeof a === "bigint" ? (a + b - distance(a, b)) / 2n : Math.min(a, b)),
  div: (a, b) => a / b,
  equal: (a, b) => a === b,
  notEqual: (a, b) => a !== b,
  less: (a, b) => a < b,
  lessEqual: (a, b) => a <= b,
  greater: (a, b) => a > b,
  greaterEqual: (a, b) => a >= b,
};

const FLOAT_EDGES = [0, -0, 1, -1, 0.1, 2, 3, 0.5, -2.5, 1e-7, 1e-40, 6e4, 3e38, Infinity, -Infinity, Number.NaN];

/** A column and a row, which broadcast to every pair of edge values. */
function edgesOf(dtype) {
  const top = 1n << BigInt(bitsOf(dtype) - 1);
  const wholes = [0n, 1n, 2n, 7n, -1n, -3n, top - 1n, -top, 1n - top, top / 3n];
  const { data, shape } = typed(isInteger(dtype) ? BigInt64Array.from(wholes) : FLOAT_EDGES, dtype);
  return [
    { data, dtype, shape: [shape[0], 1] },
    { data, dtype, shape },
  ];
}

const everyPair = (a, b, f) => valuesOf(a).flatMap((x) => valuesOf(b).map((y) => f(x, y)));

describe.each(BUILDS)("the %s build", async (build) => {
  const ops = await loadBuild(build);

  test.each(REAL.filter((dtype) => !/bool|float8/.test(dtype)))("is exact on the edge values of %s", (dtype) => {
    const [a, b] = edgesOf(dtype);
    for (const [name, f] of Object.entries(FUNCTIONS)) {
      const result = ops[name](a, b);
      const wraps = isInteger(dtype) && name !== "div";
      const round = result.dtype === "float32" ? (x) => Math.fround(Number(x)) : Number;
      const exact = everyPair(a, b, (x, y) => (wraps ? f(BigInt(x), BigInt(y)) : f(round(x), round(y))));
      const stored = isInteger(result.dtype) ? BigInt64Array.from(exact) : exact;
      expect(valuesOf(result), name).toEqual(valuesOf(typed(stored, result.dtype)));
    }
    const [low, high] = [b, { ...b, strides: [-1], offset: b.shape[0] - 1 }];
    expect(valuesOf(ops.clamp(a, { min: low, max: high }))).toEqual(valuesOf(ops.minimum(ops.maximum(a, low), high)));
    for (const [min, max] of isInteger(dtype)
      ? [[1, 7]]
      : [
          [0, 2],
          [-0, 2],
          [-1, -0],
          [-1, 1],
          [2, 1],
          [Number.NaN, 1],
        ]) {
      const x = ops.expand(a, [a.shape[0], 9]);
      expect(valuesOf(ops.clamp(x, { min, max }))).toEqual(valuesOf(ops.minimum(ops.maximum(x, min), max)));
    }
    expect(valuesOf(ops.where(ops.less(a, b), b, a))).toEqual(everyPair(a, b, (x, y) => [x, y][Number(x < y)]));
  });

  test.each(["float32", "float64"])("takes powers of %s with the same bits in any layout", (dtype) => {
    const [a, b] = edgesOf(dtype);
    const power = (x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y);
    const expected = valuesOf(typed(everyPair(a, b, power), dtype));
    const powers = valuesOf(ops.pow(a, b));
    const isClose = (value, i) =>
      Object.is(value, expected[i]) || Math.abs(value - expected[i]) <= 4 * ulpAt(value, dtype);
    expect(powers.findIndex((value, i) => !isClose(value, i))).toBe(-1);
    const x = typed(ops.mul(noise([300], Float64Array), 9), dtype);
    for (const y of [2, 3, 0.5]) {
      expect(valuesOf(ops.pow(x, y))).toEqual(valuesOf(ops.pow(x, new Array(300).fill(y))));
    }
  });

  test("multiplies, divides and compares complex numbers", () => {
    for (const dtype of ["complex64", "complex128"]) {
      const [a, b] = [
        [
          { re: 5, im: 5 },
          { re: 0, im: 2 },
        ],
        [
          { re: 1, im: 2 },
          { re: 0, im: 2 },
        ],
      ].map((z) => typed(z, dtype));
      expectResult(ops.sub(a, b), dtype, [4, 3, 0, 0]);
      expectResult(ops.mul(a, b), dtype, [-5, 15, -4, 0]);
      expect(valuesOf(ops.div(a, b)).map((part) => part + 0)).toEqual([3, -1, 1, 0]);
      expectResult(ops.equal(a, b), "bool", [0, 1]);
      expectResult(ops.where([0, 1], a, b), dtype, [1, 2, 0, 2]);
    }
  });
});

test("every pair of dtypes promotes", () => {
  for (const a of DTYPES) {
    for (const b of DTYPES) {
      const product = ops.mul(typed([0, 1, 1], a), typed([1, 0, 1], b));
      expect([a, b, product.dtype]).toEqual([a, b, promoted(a, b)]);
      expect(valuesOf(typed(product, "float64"))).toEqual([0, 0, 1]);
    }
  }
});

test("plain numbers are weak", () => {
  const bytes = Uint8Array.of(1, 200);
  expectResult(ops.add(bytes, 100), "uint8", [101, 44]);
  expectResult(ops.sub([[0.5], [1]], bytes), "float32", [-0.5, -199.5, 0, -199]);
  expectResult(ops.div(bytes, 400), "float32", [Math.fround(1 / 400), 0.5]);
  expectResult(ops.add(1, [0.1]), "float64", [1.1]);
  expectResult(ops.equal(typed([0.1], "float16"), 0.1), "bool", [1]);
  expectResult(ops.add(BigInt64Array.of(1n), 2n ** 62n), "int64", [2n ** 62n + 1n]);
  expectResult(ops.where([true, false], 255, 0, { dtype: "uint8" }), "uint8", [255, 0]);
  expectRefusal(() => ops.add(bytes, 256), /^add: b has a whole number that uint8 cannot hold/);
  expectRefusal(() => ops.clamp(bytes, { min: -1 }), /^clamp: min has a whole number/);
});

test("integers compare exactly with any plain number", () => {
  expectResult(ops.less(Uint8Array.of(0, 255), [-1, 256]), "bool", [0, 1]);
  expectResult(ops.greater(Int32Array.of(2 ** 24 + 1), 2 ** 24 + 0.5), "bool", [1]);
  expectResult(ops.less(BigInt64Array.of(2n ** 63n - 1n), 2 ** 63), "bool", [1]);
  expectResult(ops.greater(2 ** 64, BigUint64Array.of(2n ** 64n - 1n)), "bool", [1]);
  expectResult(ops.notEqual(BigUint64Array.of(2n ** 64n - 1n), -1), "bool", [1]);
});

test("dtype and out widen the work", () => {
  const bytes = Uint8Array.of(200);
  expectResult(ops.add(bytes, bytes, { dtype: "int32" }), "int32", [400]);
  expectResult(ops.sub(bytes, 300, { dtype: "int16" }), "int16", [-100]);
  expect(ops.mul(Float32Array.of(3), 0.1, { out: new Float64Array(1) })[0]).toBe(3 * 0.1);
  expectResult(ops.mul(typed([300], "float16"), 300, { dtype: "float32" }), "float32", [90000]);
  expectResult(ops.less(bytes, 201, { dtype: "float32" }), "float32", [1]);
  expectRefusal(() => ops.div(bytes, 2, { dtype: "int32" }), /^div: dtype is int32/);
});

test("bad arguments are named", () => {
  expectRefusal(() => ops.add([1, 2], [1, 2, 3]), /a has shape \[2\] and b has \[3\]/);
  expectRefusal(() => ops.less({ re: 1, im: 1 }, 1), /^less: a has dtype complex128/);
  expectRefusal(() => ops.sub([true], [false]), /notEqual/);
  expectRefusal(() => ops.clamp([1], {}), /min and max/, 161001);
});

test.each([
  [[200, 384], [384]],
  [[150, 150, 3], [3]],
  [
    [70_001, 5],
    [70_001, 1],
  ],
  [
    [41, 1, 130],
    [77, 1],
  ],
  [
    [301, 7, 90],
    [301, 1, 90],
  ],
])("%j and %j broadcast, in pieces, in plans and in place", (...shapes) => {
  const [a, b] = shapes.map((shape, seed) => noise(shape, Float32Array, seed));
  const difference = ops.sub(a, b);
  const [x, y] = [a, b].map(({ data, shape }) => {
    const padded = [...difference.shape.slice(shape.length).fill(1), ...shape];
    const strides = padded.map((extent, axis) =>
      extent === 1 ? 0 : padded.slice(axis + 1).reduce((p, q) => p * q, 1),
    );
    return Float32Array.from(placesOf({ shape: difference.shape, strides }), (place) => data[place]);
  });
  expectSameBits(difference, { ...difference, data: x.map((value, i) => value - y[i]) });
  const plan = ops.plan.sub(a, b);
  expectSameBits(plan.run().read(), difference);
  plan.dispose();
  const target = { ...difference, data: y };
  expectSameBits(ops.sub(a, target, { out: target }), difference);
});
