// Turns tensors into pixels. This runs in the worker, and the page only copies the result to a canvas.
import { rgb } from "d3-color";
import { interpolateInferno } from "d3-scale-chromatic";
import { type Dataset, largestFinite, type Real, toRows } from "./real.ts";
import { asMatrix } from "./shape.ts";

export type Pixel = readonly [red: number, green: number, blue: number, alpha: number];
export type Palette = (value: number) => Pixel;

const LONGEST_SIDE = 512;
const NOT_FINITE: Pixel = [128, 128, 128, 255];

/** A large grid is sampled. */
export function paint(rows: number, columns: number, pixelAt: (index: number) => Pixel): ImageData {
  const step = Math.max(1, rows / LONGEST_SIDE, columns / LONGEST_SIDE);
  const [height, width] = [Math.ceil(rows / step), Math.ceil(columns / step)];
  const image = new ImageData(width, height);
  for (let y = 0; y < height; y++) {
    const row = Math.floor((y * rows) / height);
    for (let x = 0; x < width; x++)
      image.data.set(pixelAt(row * columns + Math.floor((x * columns) / width)), 4 * (y * width + x));
  }
  return image;
}

/** Blue below zero and orange above. Zero is transparent, which suits a light page and a dark one. */
export function signed(limit: number): Palette {
  return (value) => {
    if (!Number.isFinite(value)) return NOT_FINITE;
    const alpha = 255 * Math.sqrt(Math.abs(value) / (limit || 1));
    return value < 0 ? [56, 132, 255, alpha] : [249, 115, 22, alpha];
  };
}

const INFERNO = Array.from({ length: 256 }, (_, level): Pixel => {
  const { r, g, b } = rgb(interpolateInferno(level / 255));
  return [r, g, b, 255];
});

/** Black at zero, yellow at the limit. */
export function glowing(limit: number): Palette {
  return (value) => INFERNO[Math.round(255 * Math.sqrt(value / (limit || 1)))] ?? NOT_FINITE;
}

export function paintDataset({ tensor: { data, shape }, isPicture }: Dataset, limit = largestFinite(data)): ImageData {
  if (isPicture)
    return paint(shape[0], shape[1], (i) => [255 * data[3 * i], 255 * data[3 * i + 1], 255 * data[3 * i + 2], 255]);
  const palette = signed(limit);
  return paint(...asMatrix(shape), (i) => palette(data[i]));
}

/** A matrix as the page shows it: its numbers if there is room for them, else its pixels. */
export type HeatMap = { shape: number[]; limit: number } & (
  | { cells: number[][] }
  | { image: ImageData; isPicture: boolean }
);

export const MOST_CELLS_ACROSS = 6;

export function heatMap(tensor: Real, isPicture = false): HeatMap {
  const { data, shape } = tensor;
  const [rows, columns] = asMatrix(shape);
  const limit = largestFinite(data);
  if (!isPicture && Math.max(rows, columns) <= MOST_CELLS_ACROSS) return { shape, limit, cells: toRows(data, columns) };
  return { shape, limit, isPicture, image: paintDataset({ tensor, isPicture }, limit) };
}
