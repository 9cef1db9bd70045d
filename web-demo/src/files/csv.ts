// Reads a matrix from a CSV file or from pasted cells. What could be read in two ways is refused.
import type { Tensor } from "laneops";
import { isNumeral, type Mark, readNumeral } from "./numerals.ts";
import { readTable, type Table } from "./table.ts";

interface Cell {
  text: string;
  line: number;
  column: number;
}

const place = ({ line, column }: Cell): string => `line ${line}, column ${column + 1}`;
const quote = ({ text }: Cell): string => `"${text.length > 30 ? `${text.slice(0, 30)}…` : text}"`;

function* cellsOf({ rows, columns }: Table): Generator<Cell> {
  for (const { line, cells } of rows) for (const column of columns) yield { text: cells[column] ?? "", line, column };
}

function checkCells(table: Table): void {
  const width = table.rows[0].cells.length;
  for (const cell of cellsOf(table)) {
    if (isNumeral(cell.text)) continue;
    if (cell.text) throw new Error(`${place(cell)} is ${quote(cell)}, which is not a number.`);
    const uneven = table.rows.find(({ cells }) => cells.length !== width);
    if (!uneven) throw new Error(`${place(cell)} is empty. Fill it in, or write NaN.`);
    throw new Error(
      `line ${uneven.line} has ${uneven.cells.length} cell(s), but line ${table.rows[0].line} has ${width}.`,
    );
  }
}

/** `1,5` on a line of its own is two integers, unless something suggests a single column with decimal commas. */
function checkSingleColumn({ delimiter, headings, rows }: Table): void {
  const couldBeOne = ({ cells }: Table["rows"][number]): boolean =>
    cells.length === 2 && /^-?\d+,\d+$/.test(cells.join());
  if (delimiter !== "," || !rows.every(couldBeOne)) return;
  const suspect =
    headings.at(-1)?.cells.length === 1 ? rows[0] : rows.find(({ cells }) => /^-0,|,0\d/.test(cells.join()));
  if (!suspect) return;
  throw new Error(
    `line ${suspect.line} is "${suspect.cells}", which may be two numbers or one with a decimal comma. ` +
      "Use decimal points for one column, or semicolons between two.",
  );
}

function findMark(table: Table): Mark {
  const needs: Partial<Record<Mark, Cell>> = {};
  let doubtful: Cell | undefined;
  for (const cell of cellsOf(table)) {
    const [withPoint, withComma] = [readNumeral(cell.text, "."), readNumeral(cell.text, ",")];
    if (withComma === undefined) needs["."] ??= cell;
    else if (withPoint === undefined) needs[","] ??= cell;
    // Semicolons go with decimal commas, so there a point may well group thousands.
    else if (!Object.is(withPoint, withComma) && (cell.text.includes(",") || table.delimiter === ";"))
      doubtful ??= cell;
  }
  const { ".": point, ",": comma } = needs;
  if (point && comma) {
    throw new Error(
      `${place(point)} has a decimal point (${quote(point)}), but ${place(comma)} has a decimal comma (${quote(comma)}).`,
    );
  }
  if (doubtful && !point && !comma) {
    throw new Error(
      `${place(doubtful)} is ${quote(doubtful)}, where the mark may be decimal or may group thousands. ` +
        "Save the numbers without grouping, or with one more decimal place.",
    );
  }
  return comma ? "," : ".";
}

/** `notes` tells the visitor what was left out or interpreted. */
export function readCsv(text: string): { tensor: Tensor<"float64">; notes: string[] } {
  if (text.includes("\0"))
    throw new Error("it is not text. Save a spreadsheet as CSV, or copy its cells and paste them here.");
  const table = readTable(text);
  checkCells(table);
  checkSingleColumn(table);
  const mark = findMark(table);
  const data = Float64Array.from(cellsOf(table), (cell) => readNumeral(cell.text, mark) as number);
  const notes = [
    table.headings.length > 0 && `${table.headings.length} heading row(s) skipped`,
    table.skipped.length > 0 && `labels in column ${table.skipped.map((column) => column + 1).join(" and ")} skipped`,
    mark === "," && "decimal commas",
  ];
  return {
    tensor: { data, shape: [table.rows.length, table.columns.length], dtype: "float64" },
    notes: notes.filter((note) => note !== false),
  };
}
