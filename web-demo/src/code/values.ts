// How a tensor's contents are written, in what JavaScript and C have in common.
import type { Tensor } from "laneops";

const MOST_LITERALS = 100;
const MOST_PER_LINE = 10;

export const STAND_IN_NOTE = "// Too many values to list: these stand in for the ones on screen.";

/** The values as a list, or undefined if there are too many. */
export function literals(
  { data, dtype, shape }: Tensor,
  spell: (value: number) => string,
  indent: string,
): string | undefined {
  if (data.length > MOST_LITERALS) return undefined;
  const isSingle = dtype === "float32" || dtype === "complex64";
  const items = Array.from(data as ArrayLike<number>, (value) => spell(isSingle ? shortestSingle(value) : value));
  if (items.join(", ").length < 60) return items.join(", ");
  const perLine = Math.min(shape.at(-1) ?? 1, MOST_PER_LINE);
  const lines = Array.from({ length: Math.ceil(items.length / perLine) }, (_, line) =>
    items.slice(line * perLine, (line + 1) * perLine).join(", "),
  );
  return `${lines.map((line) => `\n${indent}  ${line},`).join("")}\n${indent}`;
}

/** An expression in `i`. Half floats are held as bits, so theirs is a run of codes. */
export function standIn({ data }: Tensor): string {
  return data instanceof Uint16Array ? "0x3c00 + (i % 251)" : "(1 + (i % 251)) / 251.0";
}

/** The decimal with the fewest digits that is read back as the same float32. */
function shortestSingle(value: number): number {
  for (let digits = 1; digits <= 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return value;
}
