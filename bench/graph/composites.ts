// Operators in terms of simpler ones, as an expert would write them for a library that lacks them.
import { type DType, isHalf, isInteger, rangeOf } from "../problems/dtypes.ts";
import { count, type Operators, type Result, type Tensor } from "../problems/tensor.ts";
import { axesOf, type Options } from "./graph.ts";

/** Each gives nothing for a call that it does not cover. */
export type Rewrites = Record<
  string,
  (ops: Operators, args: Result[], options: Options<Tensor> & { to?: DType }) => unknown
>;

const as = (ops: Operators, x: Tensor, dtype: DType): Tensor => (x.dtype === dtype ? x : ops.cast(x, dtype));
const along = (axis: Options["axis"] = -1): Options => ({ axis, keepDims: true });
const square = (ops: Operators, x: Tensor): Tensor => ops.mul(x, x);

/** Halves are worked on as float32. */
function widened(ops: Operators, x: Tensor, work: (wide: Tensor) => Tensor): Tensor {
  return isHalf(x.dtype) ? ops.cast(work(ops.cast(x, "float32")), x.dtype) : work(x);
}

/** Scales or zero points in float32, shaped to broadcast against `x`. */
function spread(ops: Operators, parameter: Tensor | undefined, x: Tensor, axis: Options["axis"]): Tensor | undefined {
  const shape = axis === undefined ? [] : x.shape.map((extent, other) => (other === axis ? extent : 1));
  return parameter && ops.reshape(ops.cast(parameter, "float32"), shape);
}

function scaledToUnitMeanSquare(ops: Operators, x: Tensor, epsilon: number, weight?: Tensor): Tensor {
  const scaled = ops.mul(x, ops.rsqrt(ops.add(ops.mean(square(ops, x), along()), epsilon)));
  return weight ? ops.mul(scaled, as(ops, weight, x.dtype)) : scaled;
}

export const COMPOSITES: Rewrites = {
  relu: (ops, [x]) => ops.maximum(x, 0),
  rsqrt: (ops, [x]) => ops.reciprocal(ops.sqrt(x)),
  sigmoid: (ops, [x]) => ops.reciprocal(ops.add(ops.exp(ops.neg(x)), 1)),
  silu: (ops, [x]) => ops.mul(x, ops.sigmoid(x)),
  gelu: (ops, [x]) => ops.mul(ops.mul(ops.add(ops.erf(ops.mul(x, Math.SQRT1_2)), 1), x), 0.5),
  tanhGelu(ops, [x]) {
    const slope = 2 * Math.sqrt(2 / Math.PI);
    return ops.mul(ops.sigmoid(ops.mul(ops.add(ops.mul(square(ops, x), 0.044715 * slope), slope), x)), x);
  },

  globalAveragePool: (ops, [x]) => ops.mean(x, along([...x.shape.keys()].slice(2))),
  norm: (ops, [x], options) => widened(ops, x, (wide) => ops.sqrt(ops.sum(square(ops, wide), options))),
  variance: (ops, [x], options) =>
    widened(ops, x, (wide) => ops.mean(square(ops, ops.sub(wide, ops.mean(wide, along(axesOf(x, options))))), options)),
  normalize: (ops, [x], { axis }) => ops.mul(x, ops.reciprocal(ops.norm(x, along(axis)))),
  softmax: (ops, [x], { axis }) =>
    widened(ops, x, (wide) => {
      const powers = ops.exp(ops.sub(wide, ops.max(wide, along(axis))));
      return ops.mul(powers, ops.reciprocal(ops.sum(powers, along(axis))));
    }),
  rmsNorm: (ops, [x], { weight }) => widened(ops, x, (wide) => scaledToUnitMeanSquare(ops, wide, 1e-6, weight)),
  layerNorm: (ops, [x], { weight, bias }) =>
    widened(ops, x, (wide) => {
      const scaled = scaledToUnitMeanSquare(ops, ops.sub(wide, ops.mean(wide, along())), 1e-5, weight);
      return bias ? ops.add(scaled, as(ops, bias, wide.dtype)) : scaled;
    }),

  quantize(ops, [x], { scales, zeroPoints, axis, dtype = "int8" }) {
    const [min, max] = rangeOf(dtype);
    const scaled = ops.div(as(ops, x, "float32"), spread(ops, scales, x, axis));
    const shifted = zeroPoints ? ops.add(scaled, spread(ops, zeroPoints, x, axis)) : scaled;
    return ops.cast(ops.clamp(isInteger(dtype) ? ops.round(shifted) : shifted, { min, max }), dtype);
  },
  dequantize(ops, [q], { scales, zeroPoints, axis, to = "float32" }) {
    const codes = ops.cast(q, "float32");
    const shifted = zeroPoints ? ops.sub(codes, spread(ops, zeroPoints, q, axis)) : codes;
    return as(ops, ops.mul(shifted, spread(ops, scales, q, axis)), to);
  },
  calibrate(ops, [x], { axis }) {
    const others = { axis: [...x.shape.keys()].filter((other) => other !== axis) };
    const largest = ops.maximum(ops.max(x, others), ops.neg(ops.min(x, others)));
    return { scales: ops.div(as(ops, largest, "float32"), 127) };
  },

  biasedMatmul: (ops, [a, b], { bias, transposeB }) => ops.add(ops.matmul(a, b, { transposeB }), bias),
  transposedMatmul(ops, [a, b]) {
    const axes = [...b.shape.keys()];
    return ops.matmul(a, ops.transpose(b, [...axes.slice(0, -2), ...axes.slice(-2).reverse()]));
  },
};

/** A reduction of neighbouring axes as a product with a constant vector. */
function byProduct(weightOf: (length: number) => number): Rewrites[string] {
  return (ops, [x], options) => {
    const axes = axesOf(x, options);
    const [first, end] = [axes[0], axes[0] + axes.length];
    if (x.strides || axes.at(-1) !== end - 1 || (x.dtype !== "float32" && x.dtype !== "float64")) return undefined;
    const [outer, length, inner] = [x.shape.slice(0, first), x.shape.slice(first, end), x.shape.slice(end)].map(count);
    const weights = ops.expand(ops.cast(weightOf(length), x.dtype), [length]);
    const product =
      inner === 1
        ? ops.matmul(ops.reshape(x, [outer, length]), weights)
        : ops.matmul(weights, ops.reshape(x, [outer, length, inner]));
    return ops.reshape(product, x.shape.toSpliced(first, axes.length, ...(options.keepDims ? axes.fill(1) : [])));
  };
}

/** For libraries whose matrix product is far better than their sums. */
export const SUMS_BY_PRODUCT: Rewrites = {
  sum: byProduct(() => 1),
  mean: byProduct((length) => 1 / length),
  globalAveragePool: (ops, args, options) => !args[0].strides && COMPOSITES.globalAveragePool(ops, args, options),
};
