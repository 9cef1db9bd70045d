// Splits text into cells, and tells the rows of numbers from the titles and headers above them.
import Papa from "papaparse";
import { isNumeral } from "./numerals.ts";

export interface Row {
  line: number;
  cells: string[];
}

export interface Table {
  delimiter: string;
  headings: Row[];
  rows: Row[];
  /** The columns that hold data, and those that hold labels or row numbers. */
  columns: number[];
  skipped: number[];
}

/** A comma comes late because it may be a decimal mark, and a space last because it may be padding. */
const DELIMITERS = ["\t", ";", "|", ",", " "];
const MISSING_VALUE = /^(#?n\/?a|null|none|#[\w/]+[!?])$/i;

/** Papa Parse's own guess goes by the most even rows, and so splits `1,5;2,5` at the commas. */
function findDelimiter(lines: string[]): string {
  const withDigits = lines.filter((line) => /\d/.test(line));
  const wordless = withDigits.filter((line) => !/\p{L}/u.test(line.replace(/\de|nan|inf(inity)?/gi, "")));
  const sample = (wordless.length > 0 ? wordless : withDigits).map((line) => line.replace(/^ +|\s+$/g, ""));
  return DELIMITERS.find((mark) => 2 * sample.filter((line) => line.includes(mark)).length >= sample.length) ?? ",";
}

function split(lines: string[], delimiter: string): Row[] {
  const text = (delimiter === " " ? lines.map((line) => line.trim().replace(/ +/g, " ")) : lines).join("\n");
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: "\n" });
  const unclosed = errors.find(({ code }) => code === "MissingQuotes");
  if (unclosed) throw new Error(`line ${(unclosed.row ?? 0) + 1} opens a quotation mark that is never closed.`);
  let nextLine = 1;
  const rows = data.map((cells) => {
    const line = nextLine;
    nextLine += cells.join("").split("\n").length;
    return { line, cells: cells.map((cell) => cell.trim()) };
  });
  return rows.filter(({ cells }) => cells.some(Boolean));
}

/** "mass", "x1" and "2024 results" are words; "5%", "12 kg" and "N/A" are numbers gone wrong. */
function isWord(cell: string): boolean {
  return /^\P{N}*\p{L}|\p{L}{3}/u.test(cell) && !MISSING_VALUE.test(cell) && !isNumeral(cell);
}

function isHeading({ cells }: Row): boolean {
  return /^#(\s|$)/.test(cells[0]) || (!cells.some(isNumeral) && cells.some(isWord));
}

/** A row that mixes words and numbers is a title only if a heading follows it. Otherwise it is data. */
function countHeadings(rows: Row[]): number {
  const firstNumeric = rows.findIndex(({ cells }) => cells.filter(Boolean).every(isNumeral));
  if (firstNumeric < 0) return rows.findIndex((row) => !isHeading(row));
  const headings = rows.slice(0, firstNumeric).findLastIndex(isHeading) + 1;
  // Under the name of a single column, "about 1.5" is a faulty value and not a second heading.
  const isFaultyValue =
    headings > 1 && rows.every(({ cells }) => cells.length === 1) && /\s[\d.]+$/.test(rows[headings - 1].cells[0]);
  return isFaultyValue ? headings - 1 : headings;
}

/** Leaves out empty margins and, where a header shows them for what they are, labels and row numbers. */
function chooseColumns(rows: Row[], header: string[]): Pick<Table, "columns" | "skipped"> {
  const first = rows.reduce((least, { cells }) => Math.min(least, cells.findIndex(Boolean)), Infinity);
  const last = rows.reduce((most, { cells }) => Math.max(most, cells.findLastIndex(Boolean)), 0);
  const all = Array.from({ length: last - first + 1 }, (_, i) => first + i);

  const counts = (from: number): boolean => rows.every(({ cells }, index) => cells[first] === `${from + index}`);
  // pandas and R write row numbers in a first column that has no name.
  const isRowNumbers = (column: number): boolean =>
    column === first && header[first] === "" && (counts(0) || counts(1));
  const isLabels = (column: number): boolean =>
    column < header.length && rows.every(({ cells }) => !cells[column] || isWord(cells[column]));
  const skipped = header[last] && first < last ? all.filter((column) => isRowNumbers(column) || isLabels(column)) : [];
  return { columns: all.filter((column) => !skipped.includes(column)), skipped };
}

export function readTable(text: string): Table {
  const lines = text.replace(/^\uFEFF/, "").split(/\r\n?|\n/);
  const delimiter = findDelimiter(lines);
  const all = split(lines, delimiter);
  const start = countHeadings(all);
  const [headings, rows] = [all.slice(0, start), all.slice(start)];
  const header = headings.at(-1)?.cells ?? [];
  const hasNumbers = start >= 0 && rows.some(({ cells }) => cells.some(isNumeral));
  const chosen = hasNumbers ? chooseColumns(rows, delimiter === " " ? [] : header) : undefined;
  if (!chosen?.columns.length)
    throw new Error("it holds no numbers. Expected a table of numbers, a .npy file or a picture.");
  return { delimiter, headings, rows, ...chosen };
}
