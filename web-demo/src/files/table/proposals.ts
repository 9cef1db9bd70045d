// Proposes a value for each choice that the visitor has left open, with a question if another would do as well.
import { type Mark, readNumeral } from "../numerals.ts";
import { type Choices, type Doubt, SEPARATORS, type Separator } from "../reading.ts";
import { isBlank, isMeantAsValue, isMissing, isValue, quote, type Row, split } from "./cells.ts";

export interface Proposal<Value> {
  value: Value;
  doubt?: Doubt;
}

const SAMPLE_ROWS = 200;

const digitsIn = (cells: string[]): number => cells.join("").replace(/\D/g, "").length;

/** The best separator puts the most digits into cells that are values. */
export function proposeSeparator(allLines: string[]): Proposal<Separator> {
  const lines = allLines.slice(0, SAMPLE_ROWS);
  // Under "x,y", a line such as 1,5 is two cells.
  const namesSeveral = /\p{L}.*,\S/u.test(lines[0]);
  const readings = (Object.keys(SEPARATORS) as Separator[])
    .filter((name) => (name === "none" ? !namesSeveral : lines.some((line) => line.includes(SEPARATORS[name]))))
    .map((separator) => {
      const rows = split(lines, separator).rows.map(({ cells }) => cells.filter(isValue));
      return { separator, rows, score: digitsIn(rows.flat()) };
    })
    .sort((a, b) => b.score - a.score);
  const [best] = readings;
  // Labels such as "Jan 2024" have spaces and digits too, so beside text, spaces never win outright.
  const hasLabels = /\p{L}{2}/u.test(lines.findLast(Boolean) ?? "");
  const enough = best.separator === "spaces" && hasLabels ? 1 : Math.max(1, best.score);
  const differsAt = ({ rows }: typeof best): number =>
    best.rows.findLastIndex((cells, i) => cells.join("\n") !== rows[i]?.join("\n"));
  const rivals = readings.filter((reading) => reading.score >= enough && differsAt(reading) >= 0);
  if (rivals.length === 0) return { value: best.separator };

  const answers = [best, ...rivals].map(({ separator }) => ({
    label: separator === "none" ? "One column" : `Columns, split at ${separator.replace(/s?$/, "s")}`,
    choices: { separator },
  }));
  return {
    value: best.separator,
    doubt: { text: `How is ${quote(lines[differsAt(rivals[0])])} to be split?`, answers },
  };
}

/** The data starts at the first row with no text in the columns that are mostly values. */
export function proposeHeadingRows(allRows: Row[]): Proposal<number> {
  const rows = allRows.slice(0, SAMPLE_ROWS);
  const filled = rows.filter((row) => !isBlank(row));
  const tail = filled.slice(Math.floor(filled.length / 2));
  const isMostly = (column: number, is: (cell: string) => boolean): boolean =>
    2 * tail.filter(({ cells }) => is(cells[column] ?? "")).length >= tail.length;
  const isData = ({ cells }: Row): boolean => {
    const verdicts = cells.flatMap((cell, column) => {
      const kind = cell ? [isValue, isMeantAsValue].find((is) => isMostly(column, is)) : undefined;
      return kind ? [kind(cell) || isMissing(cell)] : [];
    });
    return verdicts.length > 0 && verdicts.every(Boolean);
  };
  const isComment = ({ cells }: Row): boolean => /^#(\s|$)/.test(cells[0]);
  const start = rows.findIndex((row) => isData(row) && !isComment(row));
  const above = rows.slice(0, Math.max(0, start));
  const value = above.findLastIndex((row) => !isBlank(row)) + 1;
  const mixed = above.findIndex((row) => !isComment(row) && row.cells.some(isMeantAsValue));
  if (mixed < 0) return { value };

  const answers = [
    { label: "A heading", choices: { headingRows: value } },
    { label: "Data", choices: { headingRows: mixed } },
  ];
  return { value, doubt: { text: `Line ${rows[mixed].line} has both text and numbers. What is it?`, answers } };
}

/** Labels are left out, and so are the row numbers that pandas and R write in a first column with no name. */
export function proposeColumn(cells: string[], column: number, name: string | undefined): boolean {
  const countsFrom = (first: number): boolean => cells.every((cell, row) => cell === `${first + row}`);
  return cells.some(isMeantAsValue) && !(column === 0 && name === "" && (countsFrom(0) || countsFrom(1)));
}

const MONTH_AND_YEAR = /^(0?[1-9]|1[0-2])\.((?:19|20)\d\d)$/;
const YEAR_AND_MONTH = /^((?:19|20)\d\d)\.(0[1-9]|1[0-2])$/;

/** Whether a column that reads as numbers looks like dates: 10.2024, 2024.10 or 01.10. */
export function mayBeDates(cells: string[]): boolean {
  const filled = cells.filter((cell) => !isMissing(cell));
  return (
    filled.some((cell) => /^0\d\.\d+$/.test(cell)) ||
    [MONTH_AND_YEAR, YEAR_AND_MONTH].some((form) => filled.length > 0 && filled.every((cell) => form.test(cell)))
  );
}

export const toIsoMonth = (cell: string): string =>
  cell
    .replace(MONTH_AND_YEAR, (_, month: string, year: string) => `${year}-${month.padStart(2, "0")}`)
    .replace(YEAR_AND_MONTH, "$1-$2");

export function proposeDotted(example: string | undefined): Proposal<Choices["dotted"]> {
  if (!example) return { value: undefined };
  const answers: Doubt["answers"] = [
    { label: "A date", choices: { dotted: "dates" } },
    { label: "A number", choices: { dotted: "numbers" } },
  ];
  return { value: undefined, doubt: { text: `What is ${quote(example)}?`, answers } };
}

/** The first cell that only one mark can read decides. */
export function proposeMark(columns: string[][], separator: Separator): Proposal<Mark> {
  let doubt: Doubt | undefined;
  for (const cells of columns) {
    for (const cell of cells) {
      if (!/[.,]/.test(cell)) continue;
      const [withPoint, withComma] = [readNumeral(cell, "."), readNumeral(cell, ",")];
      if (withPoint === withComma) continue;
      if (withPoint === undefined) return { value: "," };
      if (withComma === undefined) return { value: "." };
      doubt ??= {
        text: `Which number is ${quote(cell)}?`,
        answers: [
          { label: `${withPoint}`, choices: { mark: "." } },
          { label: `${withComma}`, choices: { mark: "," } },
        ],
      };
    }
  }
  // Where commas only ever separate, they are not the decimal mark.
  const onlySeparate = separator === "comma" && !columns.some((cells) => cells.some((cell) => cell.includes(",")));
  return { value: ".", doubt: onlySeparate ? undefined : doubt };
}
