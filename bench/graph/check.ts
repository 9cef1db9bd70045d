// Compares a contender's answer with laneops's. The tests hold laneops to exact references; this only makes sure that
// all who are timed do the same job.
import { type Data, decode, isPacked, partsOf, sizeOf } from "../problems/dtypes.ts";
import { count, stridesOf, type Tensor } from "../problems/tensor.ts";
import { type Graph, valuesOf } from "./graph.ts";

const MOST_SAMPLES = 2000;
/** Ties may be broken otherwise, and a few random matrices of a batch are nearly singular. */
const AGREEING_SHARE = 0.98;

function sampleOf(tensor: Tensor): number[] {
  const { data, dtype, offset = 0 } = tensor;
  const shape = isPacked(dtype) ? [data.length] : tensor.shape;
  const strides = isPacked(dtype) ? [1] : stridesOf(tensor);
  const dense = stridesOf({ shape });
  const parts = partsOf(dtype);
  const length = Math.min(count(shape), MOST_SAMPLES);
  return Array.from({ length }, (_, i) => {
    const index = Math.round((i * (count(shape) - 1)) / Math.max(length - 1, 1));
    const at = shape.reduce(
      (sum, extent, axis) => sum + (Math.floor(index / dense[axis]) % extent) * strides[axis],
      offset,
    );
    return decode(data[at * parts + (i % parts)], dtype);
  });
}

/** Wide enough for any peer that is not simply wrong. */
function toleranceOf(graph: Graph): number {
  const narrowest = Math.min(...valuesOf(graph).map(({ dtype }) => sizeOf(dtype) / partsOf(dtype)));
  return narrowest === 8 ? 1e-6 : narrowest === 4 ? 2e-3 : 3e-2;
}

/** Gives a function that throws unless its data, laid out as the checked result is, agree with that. */
export function checkerOf(graph: Graph): (data: Data) => void {
  const { checked, nodes } = graph;
  const unsigned = (values: number[]) => (nodes.some(({ op }) => op === "qr") ? values.map(Math.abs) : values);
  const expected = unsigned(sampleOf(checked));
  const sizes = expected.map(Math.abs).filter((size) => size > 0 && size < Infinity);
  const typical = sizes.sort((a, b) => a - b)[sizes.length >> 1] ?? 0;
  const tolerance = toleranceOf(graph);

  return (data) => {
    const actual = unsigned(sampleOf({ ...checked, data }));
    const agrees = (value: number, i: number) =>
      Object.is(value, actual[i]) || Math.abs(value - actual[i]) <= tolerance * (Math.abs(value) + typical);
    if (expected.filter(agrees).length >= AGREEING_SHARE * expected.length) return;
    const first = expected.findIndex((value, i) => !agrees(value, i));
    throw new Error(`another answer, such as ${actual[first]} for ${expected[first]}`);
  };
}
