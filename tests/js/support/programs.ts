// Random programs, each a function of an instance and its arguments.

import { countOf } from "./tensors.js";

function randomSource(seed) {
  let state = seed * 7919 + 1;
  const next = () => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 8) / 2 ** 24;
  };
  const below = (limit) => Math.floor(next() * limit);
  return { next, below, pick: (list) => list[below(list.length)] };
}

function noise(random, shape, Type = Float32Array) {
  const scale = Type.name.startsWith("Float") ? 4 : 100;
  return { data: Type.from({ length: countOf(shape) }, () => (random.next() - 0.3) * scale), shape };
}

const axisOf = (random, x) => random.below(x.shape.length);
const real = (ops, x) => (x.dtype.includes("float") ? x : ops.cast(x, "float32"));

function binary(ops, random, x, values) {
  const fits = ({ shape }) =>
    shape.length <= x.shape.length && shape.every((n, i) => n === 1 || n === x.shape.at(i - shape.length));
  return ops[random.pick(["add", "sub", "mul", "maximum"])](x, random.pick(values.filter(fits)));
}

const ELEMENTWISE = [
  (ops, random, x) => ops[random.pick(["abs", "neg", "relu", "tanh", "gelu"])](x),
  (ops, random, x) => ops.mul(x, random.pick([2, 0.37])),
  (ops, random, x) => ops.cast(x, random.pick(["float32", "float16", "float64", "int16"])),
  (ops, _, x) => ops.where(ops.less(x, 1), x, 3),
  binary,
  binary,
];

/** These need an axis. */
const SHAPING = [
  (ops, random, x) => {
    const axes = x.shape.map((_, axis) => axis);
    return ops.transpose(x, [...axes.splice(axisOf(random, x), 1), ...axes]);
  },
  (ops, random, x) =>
    ops.slice(x, { axis: axisOf(random, x), start: random.pick([0, 0, -1]), step: random.pick([1, 2, 7, -1]) }),
  (ops, random, x) =>
    ops.reshape(
      x,
      random.pick([
        [-1],
        [x.shape[0], -1],
        [-1, x.shape.at(-1)],
        [1, ...x.shape.slice(-3).map((n, i) => (i ? n : -1))],
      ]),
    ),
  (ops, random, x) =>
    ops[random.pick(["sum", "mean", "max", "norm", "variance"])](x, {
      axis: random.pick([-1, -1, axisOf(random, x)]),
      keepDims: random.below(2) === 0,
    }),
  (ops, random, x) => ops[random.pick(["softmax", "normalize", "layerNorm"])](real(ops, x)),
  (ops, _, x) => ops.topk(x, Math.min(3, x.shape.at(-1))).values,
  (ops, random, x) => ops.dequantize(ops.compress(real(ops, x), { dtype: random.pick(["int8", "int4"]) })),
  (ops, random, x) => ops.concat([x, ops.neg(x)], { axis: axisOf(random, x) }),
  (ops, random, x) => ops.take(x, [0, -1, 0], { axis: axisOf(random, x) }),
  (ops, random, x) => (x.shape.at(-1) > 500 ? x : ops.matmul(real(ops, x), noise(random, [x.shape.at(-1), 5]))),
];

/** It makes the same calls whenever its arguments have the same shapes and dtypes. */
export function randomProgram(ops, seed) {
  return (...args) => {
    const random = randomSource(seed);
    const values = [...args];
    for (let steps = 2 + random.below(8); steps > 0; steps--) {
      const x = random.below(4) > 0 ? values.at(-1) : random.pick(values);
      const step = random.pick(x.shape.length > 0 && random.below(5) < 2 ? SHAPING : ELEMENTWISE);
      values.push(step(ops, random, x, values));
    }
    return [values.at(-1), ...Array.from({ length: random.pick([0, 0, 1, 2]) }, () => random.pick(values))];
  };
}

const SHAPES = [[7], [3, 5], [70001], [301, 257], [41, 33, 65], [2, 3, 101, 127], [20011, 3], [2, 40009], [1031, 263]];

export function randomArguments(ops, seed) {
  const random = randomSource(-seed);
  const shape = random.pick(SHAPES);
  const Type = random.pick([Float32Array, Float32Array, Float64Array, Int16Array]);
  const reversed = () => ops.transpose(noise(random, shape.toReversed(), Type));
  const whole = random.below(5) === 0 ? reversed() : { ...noise(random, shape, Type), dtype: reversed().dtype };
  const part = noise(
    random,
    shape.map((extent) => random.pick([1, extent])),
  );
  return [{ ...part, dtype: "float32" }, whole];
}
