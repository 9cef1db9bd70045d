import type { Ops, Tensor } from "laneops";
import { isComplex, largestFinite, type Real, widen } from "./dataset.ts";
import { paint, paintPicture, type Raster, signed } from "./raster.ts";
import { asMatrix } from "./shape.ts";

export type Complex = [re: number, im: number];
export type Value = number | Complex;

/** A tensor as the page shows it, with its leading axes laid end to end. */
export interface HeatMap {
  shape: number[];
  limit: number;
  /** The first rows and columns. A picture has none. */
  cells: Value[][];
  /** Absent if the numbers are few enough to take its place. A complex number is drawn by its modulus. */
  raster?: Raster;
}

export const MOST_CELLS_ACROSS = 6;
const MOST_LISTED = { cells: 600, columns: 24 };

export function heatMap(ops: Ops, tensor: Tensor, isPicture = false): HeatMap {
  const { shape } = tensor;
  if (isPicture) return { shape, limit: 1, cells: [], raster: paintPicture(tensor as Real) };
  const wide = widen(ops, tensor);
  const sizes = isComplex(wide) ? (ops.abs(wide) as Real).data : wide.data;
  const limit = largestFinite(sizes);
  const [rows, columns] = asMatrix(shape);
  const width = Math.min(columns, MOST_LISTED.columns);
  const valueAt = (i: number): Value => (isComplex(wide) ? [wide.data[2 * i], wide.data[2 * i + 1]] : sizes[i]);
  const cells = Array.from({ length: Math.min(rows, MOST_LISTED.cells / width) }, (_, row) =>
    Array.from({ length: width }, (_, column) => valueAt(row * columns + column)),
  );
  if (Math.max(rows, columns) <= MOST_CELLS_ACROSS) return { shape, limit, cells };
  const palette = signed(limit);
  return { shape, limit, cells, raster: paint(rows, columns, (i) => palette(sizes[i])) };
}
