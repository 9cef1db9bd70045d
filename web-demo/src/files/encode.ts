import type { Tensor } from "laneops";
import { dump } from "npyjs";
import Papa from "papaparse";
import { plainOps } from "../engine/instances.ts";
import { asMatrix } from "../tensors/shape.ts";

export type FileFormat = "npy" | "csv";

const NPY_COMPLEX: Record<string, "c8" | "c16" | undefined> = { complex64: "c8", complex128: "c16" };

/** As Python writes a complex number, so that NumPy reads it back. */
function spellComplex(re: number, im: number): string {
  return `${re}${im < 0 || Object.is(im, -0) ? "-" : "+"}${Math.abs(im)}j`;
}

function toCsv({ data, shape, dtype }: Tensor): string {
  const values = data as ArrayLike<number>;
  const [rows, columns] = asMatrix(shape);
  const cell = (i: number): string =>
    NPY_COMPLEX[dtype] ? spellComplex(values[2 * i], values[2 * i + 1]) : `${values[i]}`;
  const table = Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) => cell(row * columns + column)),
  );
  return `${Papa.unparse(table)}\r\n`;
}

/** Half and 8-bit floats are saved as their values in float32, which holds them exactly. */
export async function encode(tensor: Tensor, format: FileFormat): Promise<Blob> {
  const plain = /float(8|16)/.test(tensor.dtype) ? (await plainOps()).cast(tensor, "float32") : tensor;
  if (format === "csv") return new Blob([toCsv(plain)], { type: "text/csv" });
  return new Blob([dump(plain.data, plain.shape, { dtype: NPY_COMPLEX[plain.dtype] })]);
}
