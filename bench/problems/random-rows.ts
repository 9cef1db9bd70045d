// Rows that nobody has tuned for: random operators, shapes, dtypes and layouts, each of about cache size.
import { DTYPES, type DType, isComplex, sizeOf } from "./dtypes.ts";
import { randomStream } from "./random.ts";
import { count, type Layout, type Row } from "./row.ts";

const FLOATS: DType[] = ["float32", "float32", "float16", "bfloat16", "float64"];
const QUANTIZED: DType[] = ["int8", "uint8", "int32", "float8_e4m3fn", "float8_e5m2", "hifloat8"];
const LAYOUTS: (Layout | undefined)[] = [undefined, undefined, "transposed", "channels-last", "strided", "reversed"];

/** Makes a row floating where sqrt and mean would. */
function floating(dtype: DType): Pick<Row, "dtype" | "to"> {
  if (FLOATS.includes(dtype) || isComplex(dtype)) return { dtype };
  return { dtype, to: sizeOf(dtype) === 8 ? "float64" : "float32" };
}

export function randomRows(length: number, seed: number): Row[] {
  const random = randomStream(seed);
  const pick = <T>(choices: T[]): T => choices[Math.floor(random() * choices.length)];
  const logUniform = (low: number, high: number) => Math.round(low * (high / low) ** random());

  // Half of the axes are short, since that is where loops collapse. One axis makes up the size.
  function drawShape(rank: number): number[] {
    const shape = Array.from({ length: rank }, () => (random() < 0.5 ? logUniform(1, 8) : logUniform(9, 300)));
    const filler = pick([...shape.keys()]);
    const extent = Math.floor(logUniform(30_000, 300_000) / count(shape.with(filler, 1)));
    return extent > 0 ? shape.with(filler, extent) : drawShape(rank);
  }

  function drawRow(): Row {
    const shape = drawShape(pick([1, 2, 2, 3, 3, 4, 4, 5]));
    const axes = [...shape.keys()];
    const layout = pick(LAYOUTS);
    const axis = pick([undefined, ...axes]);
    const some = axes.filter(() => random() < 0.5);
    const dtype = pick(DTYPES);
    const row = pick<Omit<Row, "shape"> & Partial<Row>>([
      { op: "quantize", dtype: pick(FLOATS), to: pick(QUANTIZED), axis },
      { op: "dequantize", dtype: pick(QUANTIZED), to: pick(FLOATS), axis },
      { op: "calibrate", dtype: pick(FLOATS), axis },
      { op: "sqrt", ...floating(dtype) },
      { op: "cast", dtype, to: pick(DTYPES) },
      { op: "copy", dtype },
      { op: "expand", dtype, shape: shape.map((extent, i) => (some.includes(i) ? 1 : extent)), size: shape },
      { op: "globalAveragePool", dtype: pick(FLOATS) },
      { op: "mean", ...floating(dtype), axes: some.length > 0 ? some : axes },
    ]);
    const needsThreeAxes = row.op === "globalAveragePool" || layout === "channels-last";
    const leastRank = needsThreeAxes ? 3 : layout === "transposed" ? 2 : 1;
    return shape.length < leastRank ? drawRow() : { shape, layout, ...row };
  }

  return Array.from({ length }, drawRow);
}
