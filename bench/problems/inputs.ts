// A row's inputs. Every contender, in either language, gets the same ones.
import { type Data, encode, isComplex, isInteger } from "./dtypes.ts";
import { randomStream } from "./random.ts";
import { count, type Row, scaleShape } from "./row.ts";

/** Inputs repeat after this many array entries, so that large ones are quick to make. A prime aligns with no axis. */
export const PERIOD = 65521;

export interface Inputs<D = Data> {
  /** The input's storage. */
  x: D;
  /** The right-hand side of lstsq. */
  b?: D;
  scales?: Float32Array<ArrayBuffer>;
  zeroPoints?: Int32Array<ArrayBuffer>;
}

function drawPeriod(row: Row, random: () => number): Data {
  const { op, dtype, to = dtype } = row;
  const unsigned = dtype.startsWith("u") || (op === "cast" && to.startsWith("u"));
  const positive = unsigned || op === "globalAveragePool" || op === "mean" || (op === "sqrt" && !isComplex(dtype));
  const reach = isInteger(dtype) ? 100 : 4;
  const draw = dtype === "bool" ? () => Math.round(random()) : () => reach * (positive ? random() : 2 * random() - 1);
  return encode(Array.from({ length: PERIOD }, draw), dtype);
}

/** Gives one period each of `x` and `b`. */
export function inputsOf(row: Row): Inputs {
  const random = randomStream(1);
  const x = drawPeriod(row, random);
  if (row.op === "lstsq") return { x, b: drawPeriod(row, random) };
  if (row.op !== "quantize" && row.op !== "dequantize") return { x };
  const length = count(scaleShape(row));
  const scales = Float32Array.from({ length }, () => 0.02 + 0.02 * random());
  if (![row.dtype, row.to ?? row.dtype].some(isInteger)) return { x, scales };
  return { x, scales, zeroPoints: Int32Array.from({ length }, (_, i) => (i + 3) % 8) };
}
