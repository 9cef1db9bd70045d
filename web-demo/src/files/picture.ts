import type { Ops } from "laneops";
import type { Real } from "../tensors/real.ts";

const LONGEST_SIDE = 1024;

/** Red, green and blue from 0 to 1. What is transparent becomes white. */
export async function readPicture(ops: Ops, file: Blob): Promise<{ tensor: Real; notes: string[] }> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error("this browser cannot decode the picture. Use PNG, JPEG or WebP.");
  });
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.max(1, Math.round(side * scale)));
  const notes = scale < 1 ? [`scaled down from ${bitmap.width} × ${bitmap.height}`] : [];

  const context = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  const { data } = context.getImageData(0, 0, width, height);
  const withoutAlpha = { data, shape: [height, width, 3], strides: [4 * width, 4, 1] };
  return { tensor: ops.dequantize(withoutAlpha, { scales: 1 / 255 }), notes };
}
