// Splits text into cells, and tells what kind of thing a cell holds.
import Papa from "papaparse";
import { readDate } from "../dates.ts";
import { readNumeral } from "../numerals.ts";
import { SEPARATORS, type Separator } from "../reading.ts";

export interface Row {
  line: number;
  cells: string[];
}

/** Empty, or a spreadsheet's word for "no value" in any language: #N/A, #NV, #DIV/0!. */
export const isMissing = (cell: string): boolean =>
  /^(|[-–?]|#[\p{Lu}\d/¡¿.]+[!?]?)$/u.test(cell) || /^(n\/?a|null|none)$/i.test(cell);

/** A date, or a number with either decimal mark. */
export const isValue = (cell: string): boolean =>
  (readNumeral(cell, ".") ?? readNumeral(cell, ",") ?? readDate(cell)) !== undefined;

/** A value, or something like "5%", "$5" or "1/2/2024" that was meant as one. */
export const isMeantAsValue = (cell: string): boolean => /^[^\p{L}#]*\d/u.test(cell) || isValue(cell);

export const isBlank = ({ cells }: Row): boolean => !cells.some(Boolean);

export const quote = (cell: string): string => `"${cell.length > 30 ? `${cell.slice(0, 30)}…` : cell}"`;

/** The rows up to the last that holds anything, and the line of a quotation mark that is never closed. */
export function split(lines: string[], separator: Separator): { rows: Row[]; unclosed?: number } {
  const text = (separator === "spaces" ? lines.map((line) => line.trim().replace(/ +/g, " ")) : lines).join("\n");
  const { data, errors } = Papa.parse<string[]>(text, { delimiter: SEPARATORS[separator], newline: "\n" });
  let nextLine = 1;
  const rows = data.map((cells) => {
    const line = nextLine;
    nextLine += cells.join("").split("\n").length;
    return { line, cells: cells.map((cell) => cell.trim()) };
  });
  const unclosed = errors.find(({ code }) => code === "MissingQuotes");
  return {
    rows: rows.slice(0, rows.findLastIndex((row) => !isBlank(row)) + 1),
    unclosed: unclosed && rows[unclosed.row ?? 0].line,
  };
}
