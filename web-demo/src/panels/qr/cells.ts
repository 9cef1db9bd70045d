import { readNumeral } from "../../files/numerals.ts";

/** A typed cell's value. Nobody groups thousands while typing, so a comma is a decimal mark. */
export function readCell(text: string): number | undefined {
  return readNumeral(text.trim().replace(",", "."), ".");
}
