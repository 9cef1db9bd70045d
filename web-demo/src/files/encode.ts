import { type Compressed, type Ops, type Tensor, toSafetensors } from "laneops";
import { dump } from "npyjs";
import Papa from "papaparse";
import { plainOps } from "../engine/instances.ts";
import { isComplex, widen } from "../tensors/dataset.ts";
import { asMatrix } from "../tensors/shape.ts";
import { NPY_TYPES } from "./npy.ts";
import type { FileFormat, Savable, Table } from "./savable.ts";

/** As Python writes a complex number, so that NumPy reads it back. */
function spellComplex(re: number, im: number): string {
  return `${re}${im < 0 || Object.is(im, -0) ? "-" : "+"}${Math.abs(im)}j`;
}

function tensorRows(ops: Ops, tensor: Tensor): string[][] {
  const { data } = widen(ops, tensor);
  const [rows, columns] = asMatrix(tensor.shape);
  const cell = (i: number): string => (isComplex(tensor) ? spellComplex(data[2 * i], data[2 * i + 1]) : `${data[i]}`);
  return Array.from({ length: rows }, (_, row) => Array.from({ length: columns }, (_, j) => cell(row * columns + j)));
}

function tableRows({ columns }: Table): unknown[][] {
  const rows = Array.from(columns[0][1], (_, row) => columns.map(([, cells]) => cells[row]));
  // A heading from the visitor's file must not become a formula in a spreadsheet.
  return [columns.map(([heading]) => heading.replace(/^[=+@-]/, "'$&")), ...rows];
}

/** NumPy has no bfloat16, and float32 holds it exactly. */
function toNpy(ops: Ops, tensor: Tensor): ArrayBuffer {
  const code = Object.keys(NPY_TYPES).find((key) => NPY_TYPES[key][0] === tensor.dtype);
  if (!code) return toNpy(ops, ops.cast(tensor, "float32"));
  return dump(tensor.data, tensor.shape, { dtype: code } as Parameters<typeof dump>[2]);
}

/** `format` is one of `formatsOf(result)`. */
export async function encode(name: string, result: Savable, format: FileFormat): Promise<Blob> {
  const ops = await plainOps();
  if (format === "safetensors") return new Blob([toSafetensors({ [name]: result as Tensor | Compressed })]);
  if (format === "npy") return new Blob([toNpy(ops, result as Tensor)]);
  const rows = "columns" in result ? tableRows(result) : tensorRows(ops, result as Tensor);
  return new Blob([Papa.unparse(rows), "\r\n"], { type: "text/csv" });
}
