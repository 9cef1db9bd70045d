import { load } from "laneops";
import { expect, test } from "vitest";
import { DTYPES, expectRefusal, expectSameBits, gather, noise, placesOf } from "./support/tensors.js";

const ops = await load();

/** `take` on nested arrays. */
function taken(rows, indices, axis) {
  if (axis > 0) return rows.map((row) => taken(row, indices, axis - 1));
  return Array.isArray(indices) ? indices.map((index) => taken(rows, index, 0)) : rows.at(indices);
}

const joined = (list, axis) =>
  axis === 0
    ? list.flat()
    : list[0].map((_, i) =>
        joined(
          list.map((rows) => rows[i]),
          axis - 1,
        ),
      );

test.each(DTYPES)("take and concat move %s along any axis", (dtype) => {
  const x = ops.cast(ops.mul(noise([3, 11, 5]), 99), dtype);
  for (const view of [x, { ...x, shape: [5, 3, 11], strides: [1, 55, 5] }]) {
    const rows = ops.toArray(view);
    for (const axis of [0, 1, 2]) {
      for (const indices of [
        -1,
        [2, 0, 1, 1, -3, 0, 2, 2, 1],
        [
          [0, 1],
          [-1, 0],
        ],
      ]) {
        expect(ops.toArray(ops.take(view, indices, { axis }))).toEqual(taken(rows, indices, axis));
      }
      const part = ops.take(view, Uint8Array.of(1), { axis });
      const whole = ops.concat([view, part, view], { axis: axis - 3 });
      expect([whole.dtype, ops.toArray(whole)]).toEqual([dtype, joined([rows, ops.toArray(part), rows], axis)]);
    }
  }
});

test("large calls give the same in pieces", () => {
  const x = { ...noise([3001, 90]), dtype: "float32" };
  const backwards = (length) => BigInt64Array.from({ length }, (_, i) => BigInt(-1 - i));
  expectSameBits(ops.take(x, backwards(90), { axis: 1 }), gather({ ...x, strides: [90, -1], offset: 89 }));
  expectSameBits(ops.take(x, backwards(5)), gather({ ...x, shape: [5, 90], strides: [-90, 1], offset: 270_000 }));
  const columns = (offset, length) => ({ ...x, shape: [3001, length], strides: [90, 1], offset });
  expectSameBits(ops.concat([columns(0, 89), columns(89, 1)], { axis: 1 }), x);
});

test("an index out of range writes nothing, and the next call works", () => {
  const x = noise([3001, 90]);
  const out = new Float32Array(3001 * 2);
  expectRefusal(
    () => ops.take(x, [0, 90], { axis: 1, out }),
    /^take: indices has 90 at position 1; expected -90 to 89/,
  );
  expectRefusal(() => ops.take(x, [7, -3002], { out: out.subarray(0, 180) }), /indices has -3002 at position 1/);
  expect(out.every((value) => value === 0)).toBe(true);
  const indices = Int32Array.of(3);
  const plan = ops.plan.take([5, 6, 7], indices);
  expectRefusal(() => plan.run(), /indices has 3/);
  indices[0] = 2;
  expect(ops.toArray(plan.run())).toEqual([7]);
  expectRefusal(() => ops.take(x, [0.5]), /indices has a fraction/);
  expectRefusal(() => ops.take(x, Float32Array.of(0)), /indices has dtype float32/);
  expectRefusal(() => ops.take(x, [0], { axis: 2 }), /axis is 2/);
});

test("concat promotes, grows from nothing, and takes a long list", () => {
  expect(ops.concat([Int8Array.of(-1), Uint8Array.of(255)]).data).toEqual(Int16Array.of(-1, 255));
  expect(ops.concat([Float32Array.of(1), [0.5]]).data).toEqual(Float32Array.of(1, 0.5));
  expect(ops.concat([[], noise([2, 3])]).shape).toEqual([2, 3]);
  const numbers = Int32Array.from({ length: 500 }, (_, i) => i);
  expect(ops.concat(Array.from(numbers, (i) => Int32Array.of(i))).data).toEqual(numbers);
  expectRefusal(() => ops.concat([noise([2, 3]), noise([2, 4])]), /tensors\[1\] has shape \[2, 4\]/);
  expectRefusal(() => ops.concat([]), /tensors is empty/);
});

test("rows of packed dtypes are taken and joined", () => {
  const codes = { data: Uint8Array.of(0x21, 0x03, 0x54, 0x06), shape: [2, 3], dtype: "int4" };
  expect(ops.concat([ops.take(codes, [1]), codes])).toEqual({
    ...codes,
    shape: [3, 3],
    data: Uint8Array.of(0x54, 6, 0x21, 3, 0x54, 6),
  });
  expectRefusal(() => ops.take(codes, [0], { axis: 1 }), /only its rows/);
});

test.each([
  ["RGB", [3, 1], [4, 1]],
  ["planes", [1, 1001], [4, 1]],
  ["grey", [1, 0], [4, 1]],
  ["RGB, backwards and further apart", [3, 1], [-7, 2]],
])("%s into wider pixels leaves the other channels alone", (_, from, strides) => {
  const x = { data: Uint8Array.from({ length: 3003 }, (_, i) => i % 251), shape: [1001, 3], strides: from };
  const out = { data: new Uint8Array(7005).fill(255), shape: x.shape, strides, offset: strides[0] < 0 ? 7000 : 1 };
  const expected = out.data.slice();
  const places = placesOf(out);
  for (const [i, place] of placesOf(x).entries()) expected[places[i]] = x.data[place];
  expect(ops.copy(x, { out }).data).toEqual(expected);
});
