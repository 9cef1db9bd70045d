// Whatever the layouts and overlaps, a call gives what it gives on contiguous copies, and writes nothing else.
import fc from "fast-check";
import { load } from "laneops";
import { expect, test } from "vitest";
import { checkQr } from "./support/matrices.js";
import {
  ARRAYS,
  bytesOf,
  countOf,
  DTYPES,
  gather,
  noise,
  partsOf,
  placesOf,
  sizeOf,
  valuesOf,
} from "./support/tensors.js";

const ops = await load();
const SETTINGS = { seed: 2027, numRuns: 500 };

const shapes = (minLength = 0) =>
  fc
    .array(fc.constantFrom(2, 1, 3, 5, 17, 40, 0), { minLength, maxLength: 4 })
    .filter((shape) => countOf(shape) < 3000);
const FLOATS = fc.constantFrom("float32", "float64", "float16", "bfloat16");

/** Strides with any axis order, direction and gaps. Only an input may repeat elements. */
function layouts(shape, isInput) {
  const axes = [...shape.keys()];
  const step = fc.constantFrom(1, 1, -1, 2, -3, 7, ...(isInput ? [0] : []));
  const perAxis = (arbitrary) => fc.tuple(...axes.map(() => arbitrary));
  return fc
    .tuple(fc.shuffledSubarray(axes, { minLength: axes.length }), perAxis(step), perAxis(fc.nat(2)), fc.nat(9))
    .map(([order, steps, paddings, lead]) => {
      const strides = [];
      let [span, offset] = [1, lead];
      for (const axis of order) {
        strides[axis] = span * steps[axis];
        const reach = Math.max(shape[axis] - 1, 0) * Math.abs(strides[axis]);
        if (strides[axis] < 0) offset += reach;
        span += reach + paddings[axis];
      }
      return { shape, strides, offset, elements: lead + span + 3 };
    })
    .filter(({ elements }) => elements < 100_000);
}

/** A call's input and output, each in JavaScript or resident, and in one storage or apart. */
function scenes(shape, outShape, dtype, outDtype) {
  return fc.record({
    x: layouts(shape, true).map((layout) => ({ ...layout, dtype })),
    out: layouts(outShape, false).map((layout) => ({ ...layout, dtype: outDtype })),
    residents: fc.constantFrom([], [], ["x"], ["out"], ["x", "out"]),
    shared: fc.boolean(),
    planned: fc.boolean(),
    seed: fc.nat(),
  });
}

/** Runs `invoke(operators, x, out)`, checks that only out's elements changed, and returns both as contiguous copies. */
function play({ x, out, residents, shared, planned, seed }, invoke) {
  const bytes = 16 * Math.max(x.elements, out.elements);
  const newBuffer = (dtype) =>
    ops.cast(ops.quantize(noise([bytes / sizeOf(dtype)], Float32Array, seed), { scales: 0.01 }), dtype).data.buffer;
  const sharesStorage = shared && (residents.length === 0 || (residents.length === 2 && x.dtype === out.dtype));
  const input = newBuffer(x.dtype);
  const [source, target] = [
    [x, input],
    [out, sharesStorage ? input : newBuffer(out.dtype)],
  ].map(([{ elements, ...layout }, buffer]) => ({ ...layout, data: new ARRAYS[layout.dtype](buffer) }));
  const [original, before] = [gather(source), Buffer.from(bytesOf(target.data))];

  const handles = [];
  const keep = (handle) => handles[handles.push(handle) - 1];
  const upload = ({ data, dtype }) => keep(ops.upload({ data, dtype, shape: [data.length / partsOf(dtype)] }));
  const sourceStorage = residents.includes("x") && upload(source);
  const targetStorage = residents.includes("out") && (sharesStorage ? sourceStorage : upload(target));
  const argument = ({ data, dtype, ...layout }, storage) =>
    storage ? keep(storage.view(layout)) : { data, dtype, ...layout };
  const args = [argument(source, sourceStorage), argument(target, targetStorage)];
  expect(planned ? keep(invoke(ops.plan, ...args)).run() : invoke(ops, ...args)).toBe(args[1]);
  if (targetStorage) target.data = targetStorage.read().data;
  for (const handle of handles) handle.dispose();

  const [after, size] = [bytesOf(target.data), sizeOf(out.dtype)];
  for (const place of placesOf(target)) after.copy(before, place * size, place * size, (place + 1) * size);
  expect(after.equals(before), "every byte round the elements is unchanged").toBe(true);
  return [original, gather(target)];
}

/** `cases` gives the scenes and the call, which must agree exactly with the same call on contiguous tensors. */
function testExactly(name, cases) {
  test(name, () => {
    const withScene = cases.chain(([sceneOf, invoke]) => fc.tuple(sceneOf, fc.constant(invoke)));
    const property = fc.property(withScene, ([scene, invoke]) => {
      const [x, result] = play(scene, invoke);
      const expected = invoke(ops, x, { ...result, data: new ARRAYS[result.dtype](result.data.length) });
      expect(bytesOf(result.data).equals(bytesOf(expected.data))).toBe(true);
    });
    fc.assert(property, SETTINGS);
  });
}

const dtypes = fc.constantFrom(...DTYPES);

testExactly(
  "cast",
  fc
    .tuple(shapes(), dtypes, dtypes)
    .map(([shape, from, to]) => [scenes(shape, shape, from, to), (calls, x, out) => calls.cast(x, to, { out })]),
);

testExactly(
  "sqrt",
  fc
    .tuple(shapes(), fc.constantFrom("uint8", "bool", "complex64", "complex128"))
    .map(([shape, dtype]) => [
      scenes(shape, shape, dtype, partsOf(dtype) === 2 ? dtype : "float32"),
      (calls, x, out) => calls.sqrt(x, { out }),
    ]),
);

testExactly(
  "quantize and dequantize along any axis",
  fc
    .tuple(shapes(1), FLOATS, fc.constantFrom("int8", "uint8", "int32", "float8_e5m2"), fc.nat(), fc.boolean())
    .map(([shape, real, coded, seed, forward]) => {
      const axis = seed % shape.length;
      const scales = Array.from({ length: shape[axis] }, (_, index) => 0.3 + index);
      const options = { scales, zeroPoints: scales.map((_, index) => index % 5), axis };
      return forward
        ? [scenes(shape, shape, real, coded), (calls, x, out) => calls.quantize(x, { ...options, out })]
        : [scenes(shape, shape, coded, real), (calls, x, out) => calls.dequantize(x, { ...options, out })];
    }),
);

test("expand and copy repeat the bits of x", () => {
  const cases = fc.tuple(shapes(), dtypes, fc.nat(63)).chain(([size, dtype, mask]) => {
    const shape = size.map((extent, axis) => ((mask >> axis) & 1 ? 1 : extent)).slice(mask >> 4);
    return scenes(shape, size, dtype, dtype);
  });
  const property = fc.property(cases, fc.boolean(), (scene, byCopy) => {
    const size = scene.out.shape;
    const [x, result] = play(scene, (calls, x, out) =>
      byCopy ? calls.copy(x, { out }) : calls.expand(x, size, { out }),
    );
    const padded = [...Array(size.length - x.shape.length).fill(1), ...x.shape];
    const strides = padded.map((extent, axis) => (extent === 1 ? 0 : countOf(padded.slice(axis + 1))));
    expect(bytesOf(result.data).equals(bytesOf(gather({ ...x, shape: size, strides }).data))).toBe(true);
  });
  fc.assert(property, SETTINGS);
});

test("mean over any axes stays within its bound", () => {
  const cases = fc.tuple(shapes(1), FLOATS).chain(([shape, dtype]) =>
    fc.subarray([...shape.keys()], { minLength: 1 }).chain((axis) => {
      const kept = shape.map((extent, index) => (axis.includes(index) ? 1 : extent));
      return fc.tuple(scenes(shape, kept, dtype, "float64"), fc.constant(axis));
    }),
  );
  const property = fc.property(cases, ([scene, axis]) => {
    const [x, result] = play(scene, (calls, x, out) => calls.mean(x, { axis, keepDims: true, out }));
    const strides = result.shape.map((extent, index) => (extent === 1 ? 0 : countOf(result.shape.slice(index + 1))));
    // The values are small integers, so these sums are exact.
    const [sums, values] = [new Float64Array(result.data.length), valuesOf(x)];
    for (const [index, place] of placesOf({ shape: x.shape, strides }).entries()) sums[place] += values[index];
    const length = values.length / sums.length;
    const wrong = result.data.findIndex((mean, i) =>
      length === 0 ? !Number.isNaN(mean) : !(Math.abs(mean - sums[i] / length) <= 33 * 100 * 2 ** -53),
    );
    expect(wrong).toBe(-1);
  });
  fc.assert(property, SETTINGS);
});

test("qr writes R through any view", () => {
  const cases = fc
    .tuple(fc.nat(3), fc.nat(12), fc.nat(12), fc.constantFrom("float32", "float64", "complex64", "float16"))
    .chain(([batch, m, n, dtype]) => scenes([batch, m, n], [batch, Math.min(m, n), n], dtype, dtype));
  const property = fc.property(cases, (scene) => {
    const [a, r] = play(scene, (calls, a, r) => {
      const result = calls.qr(a, { mode: "r", out: { r } });
      return calls === ops ? result.r : { run: () => result.run().r, dispose: () => result.dispose() };
    });
    const factors = ops.qr(a);
    expect(valuesOf(r)).toEqual(valuesOf(factors.r));
    checkQr(factors, a);
  });
  fc.assert(property, { ...SETTINGS, numRuns: 200 });
});
