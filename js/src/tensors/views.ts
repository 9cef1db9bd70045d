// Other ways to see a tensor's elements, none of which moves them.
import { countOf, type Dims, type Layout, type Operand, stridesOf, viewOf } from "./operand.js";

/** Undefined if no strides can express the view. */
export type Rearrangement = (tensor: Layout) => Operand | undefined;

export function transposed(tensor: Layout, axes: Dims): Operand {
  const pick = (list: Dims) => axes.map((axis) => list[axis] as number);
  return viewOf(tensor, pick(tensor.shape), pick(stridesOf(tensor)), tensor.offset);
}

export function sliced(tensor: Layout, axis: number, start: number, length: number, step: number): Operand {
  const [shape, strides] = [tensor.shape.slice(), stridesOf(tensor).slice()];
  const stride = strides[axis] as number;
  shape[axis] = length;
  if (length > 1) strides[axis] = stride * step || 0;
  return viewOf(tensor, shape, strides, length > 0 ? tensor.offset + start * stride : tensor.offset);
}

/** With its axes of length 1, and any that it lacks, repeated to fill `shape`. */
export function broadcast(tensor: Layout, shape: Dims): Operand {
  const own = stridesOf(tensor);
  const strides = shape.map((extent, axis) => (tensor.shape[axis] === extent ? (own[axis] as number) : 0));
  return viewOf(tensor, shape, strides, tensor.offset);
}

/** `shape` has as many elements as the tensor. */
export function reshaped(tensor: Layout, shape: Dims): Operand | undefined {
  if (countOf(shape) === 0) return viewOf(tensor, shape, undefined, tensor.offset);
  const old = stridesOf(tensor);
  const strides = shape.slice();
  // Walks both shapes from the innermost axis. `left` elements, `stride` apart, of the old axes passed are unclaimed.
  let [oldAxis, left, stride] = [old.length, 1, 1];
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    const extent = shape[axis] as number;
    while (left % extent !== 0) {
      const oldExtent = tensor.shape[--oldAxis] as number;
      if (oldExtent === 1) continue;
      if (left === 1) stride = old[oldAxis] as number;
      else if (old[oldAxis] !== stride * left) return undefined;
      left *= oldExtent;
    }
    strides[axis] = stride;
    stride *= extent;
    left /= extent;
  }
  return viewOf(tensor, shape, strides, tensor.offset);
}
