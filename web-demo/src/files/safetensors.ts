import { fromSafetensors, type Ops } from "laneops";
import { count } from "../tensors/shape.ts";
import type { Reading } from "./reading.ts";

/** One-bit codes grow 32 times when they are restored. */
const MOST_VALUES = 2 ** 24;

export function readSafetensors(ops: Ops, file: ArrayBuffer, wanted: string | undefined): Reading {
  const { tensors: all } = fromSafetensors(file);
  const names = Object.keys(all);
  if (names.length === 0) throw new Error("it holds no tensors.");
  const tensors = { names, chosen: wanted ?? names[0] };
  const stored = all[tensors.chosen];
  const { shape, dtype } = "codes" in stored ? stored.codes : stored;
  if (count(shape) === 0 || count(shape) > MOST_VALUES) {
    const text = `"${tensors.chosen}" has ${count(shape)} values, and the playground takes 1 to ${MOST_VALUES}.`;
    return { doubt: { text }, notes: [], tensors };
  }
  const notes = [`tensor "${tensors.chosen}" of ${names.length}`];
  if ("codes" in stored) notes.push(`restored from ${dtype} codes`);
  return { data: { tensor: "codes" in stored ? ops.dequantize(stored) : stored, isPicture: false }, notes, tensors };
}
