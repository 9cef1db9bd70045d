// How a call's inputs and its printed result are written, in what JavaScript and C have in common.
import { type Ops, type Tensor, toSafetensors } from "laneops";
import type { Call } from "../engine/call.ts";
import { widen } from "../tensors/dataset.ts";

const MOST_LITERALS = 200;
const MOST_PER_LINE = 10;
export const MOST_PRINTED = 8;

export const digitsOf = ({ dtype }: Tensor): number => (dtype === "float64" || dtype === "complex128" ? 15 : 7);

/** What the code prints. A complex number counts as its two parts. */
export function printedValues(ops: Ops, tensor: Tensor): number[] {
  const values = widen(ops, tensor).data.subarray(0, MOST_PRINTED);
  return Array.from(values, (value) => Number(value.toPrecision(digitsOf(tensor))));
}

export interface InputFile {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** Inputs that are too many to list. The name has a checksum, so that code never reads an earlier call's file. */
export function inputFile({ operator, inputs }: Call): InputFile | undefined {
  if (Object.values(inputs).every(({ data }) => data.length <= MOST_LITERALS)) return undefined;
  const bytes = toSafetensors(inputs);
  let checksum = 0;
  for (let i = 0; i < bytes.length; i++) checksum = Math.imul(checksum ^ bytes[i], 0x01000193);
  return { name: `${operator}-input-${(checksum >>> 0).toString(36)}.safetensors`, bytes };
}

/** The values as a list that reads back exactly. */
export function literals(ops: Ops, tensor: Tensor, spell: (value: number, index: number) => string): string {
  const isDouble = digitsOf(tensor) > 7;
  const items = Array.from(widen(ops, tensor).data, (value, i) => spell(isDouble ? value : shortestSingle(value), i));
  if (items.join(", ").length < 60) return items.join(", ");
  const rowLength = tensor.shape.at(-1) ?? 1;
  const perLine = rowLength === 1 ? MOST_PER_LINE : Math.min(rowLength, MOST_PER_LINE);
  const lines = Array.from({ length: Math.ceil(items.length / perLine) }, (_, line) =>
    items.slice(line * perLine, (line + 1) * perLine).join(", "),
  );
  return `${lines.map((line) => `\n    ${line},`).join("")}\n  `;
}

/** The decimal with the fewest digits that is read back as the same float32. */
function shortestSingle(value: number): number {
  for (let digits = 1; digits <= 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Object.is(Math.fround(rounded), value)) return rounded;
  }
  return value;
}
