import { readNumeral } from "../../files/numerals.ts";

/** A typed cell's value, or what is wrong with it. A point is decimal, and so is a comma that cannot be grouping. */
export function readCell(text: string): { value: number; problem?: string } {
  const [withPoint, withComma] = [readNumeral(text.trim(), "."), readNumeral(text.trim(), ",")];
  const value = withPoint ?? withComma;
  if (value === undefined) return { value: 0, problem: `needs a number${text && `, not "${text}"`}` };
  if (!text.includes(",") || value === (withComma ?? value)) return { value };
  return { value: 0, problem: `may be ${withPoint} or ${withComma}. Type it without the comma` };
}
