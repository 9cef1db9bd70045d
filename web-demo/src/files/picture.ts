import type { Ops, Tensor } from "laneops";
import { LONGEST_SIDE } from "../tensors/raster.ts";
import type { Progress, Reading } from "./reading.ts";

const MOST_MEGAPIXELS = 120;

/** RGBA as the file holds it, with no colour profile applied. What is transparent becomes white. */
async function decode(file: Blob): Promise<ImageData> {
  const bitmap = await createImageBitmap(file, { colorSpaceConversion: "none" }).catch(() => {
    throw new Error("this browser cannot decode the picture. Use PNG, JPEG or WebP.");
  });
  const { width, height } = bitmap;
  if (width * height > MOST_MEGAPIXELS * 1e6)
    throw new Error(`it is ${width} × ${height}, and the playground takes up to ${MOST_MEGAPIXELS} megapixels.`);
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error(`this browser has no canvas of ${width} × ${height}.`);
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return context.getImageData(0, 0, width, height);
}

/** Averages the rows down to `length` and swaps the first two axes. Every row counts equally, so means are kept. */
function shrinkAndTurn(ops: Ops, x: Tensor, length: number, progress: Progress): Tensor<"float32"> {
  const [rows, columns, channels] = x.shape;
  const [step, stride] = [rows / length, columns * channels];
  const data = new Float32Array(length * stride);
  for (let row = 0; row < length; row++) {
    if (row % 64 === 0) progress(row / length);
    const [from, to] = [row * step, Math.min(rows, (row + 1) * step)];
    const [start, end] = [Math.floor(from), Math.ceil(to)];
    const shares = Float32Array.from(
      { length: end - start },
      (_, i) => (Math.min(to, start + i + 1) - Math.max(from, start + i)) / step,
    );
    const covered = { data: x.data.subarray(start * stride, end * stride), shape: [end - start, stride] };
    ops.matmul(shares, covered, { out: data.subarray(row * stride, (row + 1) * stride) });
  }
  return ops.copy(ops.transpose({ data, shape: [length, columns, channels] }, [1, 0, 2]));
}

/** Red, green and blue from 0 to 1. */
export async function readPicture(ops: Ops, file: Blob, progress: Progress): Promise<Reading> {
  const { data, width, height } = await decode(file);
  const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
  const scaled = (side: number): number => Math.max(1, Math.round(side * scale));
  const pixels: Tensor = { data: new Uint8Array(data.buffer), shape: [height, width, 4], dtype: "uint8" };
  const turned = shrinkAndTurn(ops, pixels, scaled(height), (share) => progress(share / 2));
  const shrunk = shrinkAndTurn(ops, turned, scaled(width), (share) => progress((1 + share) / 2));
  const tensor = ops.div(ops.slice(shrunk, { axis: 2, end: 3 }), 255);
  const notes = ["8-bit values over 255", ...(scale < 1 ? [`averaged down from ${width} × ${height}`] : [])];
  return { data: { tensor, isPicture: true }, notes };
}
