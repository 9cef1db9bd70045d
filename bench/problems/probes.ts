// The reference for all but linear algebra: what a sample of the output's entries must be.
import { decode, encode, isComplex, isInteger, partsOf, rangeOf, toleranceOf } from "./dtypes.ts";
import { type Inputs, PERIOD } from "./inputs.ts";
import { count, outputsOf, type Row, reducedAxes, viewOf } from "./row.ts";

const MOST_PROBES = 2000;
const MOST_READS = 500_000;

/** The output's array entry `indices[i]`, decoded, lies between `low[i]` and `high[i]`. */
export interface Probes {
  indices: number[];
  low: number[];
  high: number[];
}

function unravel(index: number, shape: number[]): number[] {
  return shape.map((extent, axis) => Math.floor(index / count(shape.slice(axis + 1))) % extent);
}

/** The unrounded value of one part (0 real, 1 imaginary) of an output element. */
function exactValues(row: Row, { x, scales, zeroPoints }: Inputs): (element: number, part: number) => number {
  const { op, dtype, shape, axis, to = dtype } = row;
  const { strides, offset } = viewOf(row);
  const parts = partsOf(dtype);
  const values = Float64Array.from(x as ArrayLike<number | bigint>, (entry) => decode(entry, dtype));
  const reduced = reducedAxes(row) ?? [];
  const outShape = row.size ?? shape.map((extent, i) => (reduced.includes(i) ? 1 : extent));

  return (element, part) => {
    const position = unravel(element, outShape);
    const start = position.reduce((sum, index, i) => sum + (shape[i] > 1 ? index * strides[i] : 0), offset);
    const read = (at = start, which = part) => (which < parts ? values[(at * parts + which) % PERIOD] : 0);
    const fold = (combine: (a: number, b: number) => number, at = start, depth = 0): number => {
      if (depth === reduced.length) return read(at);
      let result = 0;
      for (let i = 0; i < shape[reduced[depth]]; i++) {
        result = combine(result, fold(combine, at + i * strides[reduced[depth]], depth + 1));
      }
      return result;
    };
    const channel = axis === undefined ? 0 : position[axis];
    const scale = scales?.[channel] ?? 1;
    const zeroPoint = zeroPoints?.[channel] ?? 0;

    switch (op) {
      case "quantize":
        return read() / scale + zeroPoint;
      case "dequantize":
        return (read() - zeroPoint) * scale;
      case "calibrate":
        return Math.abs(fold((a, b) => Math.max(a, Math.abs(b)))) / 127 || 1;
      case "globalAveragePool":
      case "mean":
        return fold((a, b) => a + b) / count(reduced.map((i) => shape[i]));
      case "sqrt": {
        if (!isComplex(dtype)) return Math.sqrt(read());
        const [re, im] = [read(start, 0), read(start, 1)];
        return Math.sqrt(Math.hypot(re, im)) * (part ? Math.sin : Math.cos)(Math.atan2(im, re) / 2);
      }
      default:
        return to === "bool" ? read(start, 0) || read(start, 1) : read();
    }
  };
}

/** How far from `value` a contender may be before its final rounding. */
function slack({ op, dtype, to = dtype }: Row, value: number): number {
  if (op === "copy" || op === "expand") return 0;
  // Peers cast by way of float32, and the reference does not round ties to even.
  if (op === "cast") return isInteger(to) ? 0 : 1e-7 * Math.abs(value);
  const inFloat32 = op === "quantize" || op === "dequantize" || op === "calibrate";
  return Math.max(toleranceOf(dtype), inFloat32 ? toleranceOf("float32") : 0) * (Math.abs(value) + 0.01);
}

export function probesOf(row: Row, inputs: Inputs): Probes {
  const [{ shape, dtype }] = outputsOf(row);
  const parts = partsOf(dtype);
  const entries = count(shape) * parts;
  const readsEach = count(row.shape) / count(shape);
  const length = Math.min(entries, MOST_PROBES, Math.ceil(MOST_READS / readsEach));
  const indices = Array.from({ length }, (_, i) => Math.round((i * (entries - 1)) / Math.max(length - 1, 1)));
  const exact = exactValues(row, inputs);
  const values = indices.map((index) => exact(Math.floor(index / parts), index % parts));

  const bound = (direction: number): number[] => {
    let edges = values.map((value) => value + direction * slack(row, value));
    if (row.op === "quantize" && isInteger(dtype)) {
      const [least, most] = rangeOf(dtype);
      edges = edges.map((edge) => Math.min(most, Math.max(least, Math.round(edge))));
    }
    return Array.from(encode(edges, dtype) as ArrayLike<number | bigint>, (entry) => decode(entry, dtype));
  };
  return { indices, low: bound(-1), high: bound(1) };
}
