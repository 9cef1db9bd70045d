import { count } from "../../tensors/shape.ts";

export const MOST_CELLS = 1000;

/** Reads a list such as `2, 3`, `[2, 3]` or `2 x 3`. What the numbers may be is for the library to say. */
export function readDimensions(text: string): { dimensions: number[]; problem?: string } {
  const words = text
    .replaceAll("−", "-")
    .split(/[\s,x×[\]()]+/)
    .filter(Boolean);
  const dimensions = words.map(Number);
  const bad = words.find((word) => !/^-?(0|[1-9]\d*)$/.test(word));
  if (bad) return { dimensions, problem: `"${bad}" is not a whole number.` };
  if (count(dimensions.map((length) => Math.abs(length) || 1)) <= MOST_CELLS) return { dimensions };
  return { dimensions, problem: `There is room to draw ${MOST_CELLS} cells.` };
}
