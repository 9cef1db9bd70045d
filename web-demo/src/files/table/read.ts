// Reads a matrix from a CSV file or from pasted cells.
import { DATE_UNIT, readDate, showDate } from "../dates.ts";
import { type Mark, readNumeral } from "../numerals.ts";
import type { Choices, Doubt, Progress, Reading, TablePreview } from "../reading.ts";
import { isBlank, isMissing, isValue, quote, type Row, split } from "./cells.ts";
import {
  mayBeDates,
  type Proposal,
  proposeColumn,
  proposeDotted,
  proposeHeadingRows,
  proposeMark,
  proposeSeparator,
  toIsoMonth,
} from "./proposals.ts";

interface Column {
  index: number;
  name: string;
  cells: string[];
  isUsed: boolean;
  isDate: boolean;
}

const PREVIEW = { firstRows: 6, lastRows: 2, columns: 100 };
const MOST_CELLS = 2 ** 24;
const MOST_NAMES_IN_NOTE = 5;
const ROWS_PER_REPORT = 20_000;

const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

const valueAt = ({ cells, isDate }: Column, row: number, mark: Mark): number | undefined =>
  isDate ? readDate(cells[row]) : readNumeral(cells[row], mark);

function columnsOf(rows: Row[], header: string[], choices: Choices): Column[] {
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.findLastIndex(Boolean) + 1), 0);
  if (width * rows.length > MOST_CELLS)
    throw new Error(`it has ${rows.length} rows of up to ${width} cells, which is more than the playground takes.`);
  // R leaves out the cell above its row names.
  const names = header.length > 1 && header.length === width - 1 ? ["", ...header] : header;
  return Array.from({ length: width }, (_, index) => {
    const written = rows.map(({ cells }) => cells[index] ?? "");
    const isDotted = choices.dotted === "dates" && mayBeDates(written);
    const cells = isDotted ? written.map(toIsoMonth) : written;
    return {
      index,
      name: names[index] || `column ${index + 1}`,
      cells,
      isUsed: choices.columns?.[index] ?? proposeColumn(cells, index, header.length > 0 ? names[index] : undefined),
      isDate: isDotted || readDate(cells.find((cell) => !isMissing(cell)) ?? "") !== undefined,
    };
  });
}

function explain({ cells, index, isDate }: Column, row: number, line: number, mark: Mark): Doubt {
  const cell = cells[row];
  const what = `Line ${line}, column ${index + 1} is ${cell ? quote(cell) : "empty"}`;
  if (isMissing(cell)) {
    const answers: Doubt["answers"] = [
      { label: "Skip their rows", choices: { missing: "skip" } },
      { label: "Read them as NaN", choices: { missing: "NaN" } },
    ];
    return { text: `${what}. What about cells with no value?`, answers };
  }
  if (isDate || /^\d+([-/.]\w+[-/.]\d|[:/]\d)/.test(cell))
    return { text: `${what}. Write dates as 2024-01-31 or 2024-01-31 14:30, or untick the column.` };
  const withMark = isValue(cell) ? ` with a decimal ${mark === "." ? "point" : "comma"}` : "";
  return { text: `${what}, which is not a number${withMark}. Correct it, or untick the column.` };
}

/** The values row by row, or the first cell that has none. */
function gather(rows: Row[], used: Column[], mark: Mark, { missing }: Choices, progress: Progress) {
  const data = new Float64Array(rows.length * used.length);
  let [length, incomplete] = [0, 0];
  for (const [row, { line }] of rows.entries()) {
    if (row % ROWS_PER_REPORT === 0) progress(row / rows.length);
    let isComplete = true;
    for (const column of used) {
      const value = valueAt(column, row, mark);
      if (value === undefined && !(missing && isMissing(column.cells[row]))) return explain(column, row, line, mark);
      isComplete &&= value !== undefined;
      data[length++] = value ?? Number.NaN;
    }
    if (!isComplete) incomplete++;
    if (!isComplete && missing === "skip") length -= used.length;
  }
  return length > 0 ? { data: data.slice(0, length), incomplete } : { text: "It holds no numbers." };
}

function preview(headings: Row[], rows: Row[], all: Column[], mark: Mark | undefined): Omit<TablePreview, "choices"> {
  const columns = all.slice(0, PREVIEW.columns);
  const cellAt = (column: Column, row: number): TablePreview["rows"][number]["cells"][number] => {
    const value = mark && column.isUsed ? valueAt(column, row, mark) : undefined;
    if (value === undefined) return { text: column.cells[row], isRead: false };
    return { text: column.isDate ? showDate(value) : `${value}`, isRead: true };
  };
  const shown = [...rows.keys()].filter((row) => row < PREVIEW.firstRows || row >= rows.length - PREVIEW.lastRows);
  return {
    columns: columns.map(({ name, isUsed }) => ({ name, isUsed })),
    rows: [
      ...headings.slice(-PREVIEW.firstRows).map(({ line, cells }) => ({
        line,
        cells: cells.slice(0, PREVIEW.columns).map((text) => ({ text, isRead: false })),
      })),
      ...shown.map((row) => ({ line: rows[row].line, cells: columns.map((column) => cellAt(column, row)) })),
    ],
  };
}

function listNames(columns: Column[]): string {
  const names = columns.slice(0, MOST_NAMES_IN_NOTE).map(({ name }) => quote(name));
  return names.join(", ") + (columns.length > names.length ? ` and ${columns.length - names.length} more` : "");
}

export function readTable(text: string, choices: Choices = {}, progress: Progress = () => {}): Reading {
  let doubt: Doubt | undefined;
  /** Only the first doubt is raised, since its answer may settle the others. */
  function settle<Value>(chosen: Value | undefined, propose: () => Proposal<Value>): Value {
    const proposal = chosen === undefined ? propose() : { value: chosen };
    doubt ??= proposal.doubt;
    return proposal.value;
  }

  const lines = text.replace(/^\uFEFF/, "").split(/\r\n?|\n/);
  const separator = settle(choices.separator, () => proposeSeparator(lines));
  const { rows: all, unclosed } = split(lines, separator);
  if (unclosed) doubt ??= { text: `Line ${unclosed} opens a quotation mark that is never closed.` };
  const headingRows = settle(choices.headingRows, () => proposeHeadingRows(all));
  const [headings, body] = [all.slice(0, headingRows), all.slice(headingRows)];
  // In a single column, a blank line is an empty cell.
  const rows = body.some(({ cells }) => cells.filter(Boolean).length > 1) ? body.filter((row) => !isBlank(row)) : body;

  const header = headings.findLast((row) => !isBlank(row))?.cells.filter((cell) => cell !== "#") ?? [];
  const columns = columnsOf(rows, header, choices);
  const used = columns.filter(({ isUsed }) => isUsed);
  const numbers = used.filter(({ isDate }) => !isDate).map(({ cells }) => cells);
  settle(choices.dotted, () => proposeDotted(numbers.find(mayBeDates)?.find(isValue)));
  const mark = settle(choices.mark, () => proposeMark(numbers, separator));
  const table = {
    choices: { ...choices, separator, mark, headingRows },
    ...preview(headings, rows, columns, doubt ? undefined : mark),
  };
  const gathered = doubt ?? gather(rows, used, mark, choices, progress);
  if ("text" in gathered) return { doubt: gathered, notes: [], table };

  const { data, incomplete } = gathered;
  const unused = columns.filter(({ isUsed, cells }) => !isUsed && cells.some(Boolean));
  const dates = used.filter(({ isDate }) => isDate);
  const notes = [
    headingRows > 0 && `${plural(headingRows, "heading row")} skipped`,
    body.length > rows.length && `${plural(body.length - rows.length, "blank row")} skipped`,
    unused.length > 0 && `${listNames(unused)} left out`,
    incomplete > 0 &&
      `${plural(incomplete, "incomplete row")} ${choices.missing === "skip" ? "skipped" : "filled with NaN"}`,
    dates.length > 0 && `${listNames(dates)} in ${DATE_UNIT}`,
    mark === "," && "decimal commas",
  ];
  return {
    data: {
      tensor: { data, shape: [data.length / used.length, used.length], dtype: "float64" },
      isPicture: false,
      columns: used.map(({ name, isDate }) => ({ name, isDate })),
    },
    notes: notes.filter((note) => note !== false),
    table,
  };
}
