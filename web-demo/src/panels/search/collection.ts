// The vectors to search: a picture's patches, or a matrix's rows.
import type { Ops, Tensor } from "laneops";
import type { Point } from "../../state/settings.ts";
import { type Dataset, type Real, realValues, requireFinite } from "../../tensors/dataset.ts";
import { paintPicture, type Raster } from "../../tensors/raster.ts";
import { showShape } from "../../tensors/shape.ts";

export interface Patch {
  raster: Raster;
  /** Its middle, from −1 to 1 across and up the picture. */
  centre: Point;
}

export interface Collection {
  /** Of unit length, so that a dot product is a cosine. */
  vectors: Tensor<"float32">;
  /** Of a picture. */
  patches?: { picture: Raster; at(index: number): Patch; indexNear(point: Point): number };
}

const PATCH_SIDE = 8;
const MOST_PATCHES = 30_000;

function patchesOf(ops: Ops, picture: Real): Collection {
  const [height, width] = picture.shape;
  if (Math.min(height, width) <= PATCH_SIDE)
    throw new Error(`A search needs a picture of more than ${PATCH_SIDE} × ${PATCH_SIDE} pixels.`);
  const step = Math.ceil(Math.sqrt((height * width) / MOST_PATCHES));
  const [down, across] = [height, width].map((side) => Math.floor((side - PATCH_SIDE) / step) + 1);
  // Overlapping windows are only another way to stride through the picture.
  const windows = {
    ...picture,
    shape: [down, across, PATCH_SIDE, 3 * PATCH_SIDE],
    strides: [3 * width * step, 3 * step, 3 * width, 1],
  };
  const rows = ops.reshape(ops.cast(windows, "float32"), [down * across, -1]);
  const vectors = ops.normalize(ops.sub(rows, ops.mean(rows, { axis: 1, keepDims: true })));

  const middle = (index: number, side: number): number => (2 * index * step + PATCH_SIDE) / side - 1;
  const nearest = (at: number, side: number, count: number): number =>
    Math.max(0, Math.min(count - 1, Math.round(((at + 1) * side - PATCH_SIDE) / (2 * step))));
  const at = (index: number): Patch => ({
    raster: paintPicture({ ...ops.take(rows, [index]), shape: [PATCH_SIDE, PATCH_SIDE, 3] }),
    centre: [middle(index % across, width), -middle(Math.floor(index / across), height)],
  });
  const indexNear = ([x, y]: Point): number => nearest(-y, height, down) * across + nearest(x, width, across);
  return { vectors, patches: { picture: paintPicture(picture), at, indexNear } };
}

export function collectionOf(ops: Ops, data: Dataset): Collection {
  if (data.isPicture) return patchesOf(ops, data.tensor as Real);
  const matrix = realValues(ops, data);
  if (matrix.shape.length !== 2 || matrix.shape[0] < 2)
    throw new Error(`A search needs a picture or rows of vectors, but your data has shape ${showShape(matrix.shape)}.`);
  requireFinite(matrix);
  return { vectors: ops.cast(ops.normalize(matrix), "float32") };
}
