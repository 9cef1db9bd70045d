// Turns tensors into pixels. This runs in the worker, and the page only copies the result to a canvas.
import { rgb } from "d3-color";
import { interpolateInferno } from "d3-scale-chromatic";
import type { Real } from "./dataset.ts";

export type Pixel = readonly [red: number, green: number, blue: number, alpha: number];
export type Palette = (value: number) => Pixel;

export interface Raster {
  image: ImageData;
  /** A picture keeps its proportions on the page, and a matrix may be stretched. */
  isPicture: boolean;
}

/** Pictures are averaged down to this when they are opened, so every pixel of theirs is drawn. */
export const LONGEST_SIDE = 1024;
const NOT_FINITE: Pixel = [128, 128, 128, 255];

/** A longer axis is sampled. */
export function paint(rows: number, columns: number, pixelAt: (index: number) => Pixel, isPicture = false): Raster {
  const [height, width] = [Math.min(rows, LONGEST_SIDE), Math.min(columns, LONGEST_SIDE)];
  const image = new ImageData(width, height);
  const { data } = image;
  for (let y = 0, at = 0; y < height; y++) {
    const row = Math.floor((y * rows) / height);
    for (let x = 0; x < width; x++) {
      const pixel = pixelAt(row * columns + Math.floor((x * columns) / width));
      for (let channel = 0; channel < 4; channel++) data[at++] = pixel[channel];
    }
  }
  return { image, isPicture };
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
  return (value) =>
    Number.isFinite(value) ? INFERNO[Math.round(255 * Math.sqrt(Math.min(1, value / (limit || 1))))] : NOT_FINITE;
}

export function paintPicture({ data, shape: [height, width] }: Real): Raster {
  return paint(height, width, (i) => [255 * data[3 * i], 255 * data[3 * i + 1], 255 * data[3 * i + 2], 255], true);
}
