// The results that can be downloaded.
import type { Compressed, Tensor } from "laneops";

/** Columns by their headings. */
export interface Table {
  columns: [heading: string, cells: ArrayLike<number | string>][];
}

export type Savable = Tensor | Compressed | Table;
export type FileFormat = "npy" | "csv" | "safetensors";

/** Codes mean nothing without their scales, and only safetensors keeps the two together. */
export function formatsOf(result: Savable): FileFormat[] {
  if ("codes" in result) return ["safetensors"];
  return "columns" in result ? ["csv"] : ["npy", "csv", "safetensors"];
}
