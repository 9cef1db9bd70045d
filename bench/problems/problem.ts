import { type Data, type DType, partsOf, STORAGE } from "./dtypes.ts";
import { type Inputs, inputsOf } from "./inputs.ts";
import { type Probes, probesOf } from "./probes.ts";
import { count, isLinalg, type Row, viewOf } from "./row.ts";

/** A row with its inputs in full. Linear algebra is checked by residuals, and has no probes. */
export interface Problem<D = Data> extends Inputs<D> {
  row: Row;
  probes?: Probes;
}

function repeated(period: Data, dtype: DType, elements: number): Data {
  const data = new STORAGE[dtype](elements * partsOf(dtype));
  const bytes = new Uint8Array(data.buffer);
  const source = new Uint8Array(period.buffer);
  for (let at = 0; at < bytes.length; at += source.length) bytes.set(source.subarray(0, bytes.length - at), at);
  return data;
}

export function problemOf(row: Row): Problem {
  const inputs = inputsOf(row);
  return {
    ...inputs,
    row,
    x: repeated(inputs.x, row.dtype, viewOf(row).length),
    b: inputs.b && repeated(inputs.b, row.dtype, count(row.shape.slice(0, -1))),
    probes: isLinalg(row) ? undefined : probesOf(row, inputs),
  };
}
