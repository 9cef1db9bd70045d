// Numbers and tables as Markdown that also reads well in a terminal.

export const MISSING = "–";
const UNITS = ["ns", "µs", "ms", "s"];

/** Three digits, or a dash for NaN. */
export function figure(value = NaN, suffix = "", digits = 3): string {
  return Number.isFinite(value) ? `${Number(value.toPrecision(digits))}${suffix}` : MISSING;
}

export const ratio = (value?: number): string => figure(value, "×");
export const percent = (value: number): string => figure(Math.round(100 * value), "%");

export function duration(seconds = NaN): string {
  const nanoseconds = Number((seconds * 1e9).toPrecision(3));
  const unit = Math.max(0, Math.min(UNITS.length - 1, Math.floor(Math.log10(nanoseconds) / 3)));
  return figure(nanoseconds / 1000 ** unit, ` ${UNITS[unit]}`);
}

export interface Column<Line> {
  title: string;
  cell(line: Line): string;
  /** Figures are aligned at the right, and text at the left. */
  text?: boolean;
}

export function table<Line>(columns: Column<Line>[], lines: Line[]): string {
  const padded = columns.map(({ title, cell, text }) => {
    const cells = [title, ...lines.map(cell)];
    const width = Math.max(...cells.map(({ length }) => length));
    const rule = text ? "-".repeat(width) : `${"-".repeat(width - 1)}:`;
    return cells.map((content) => (text ? content.padEnd(width) : content.padStart(width))).toSpliced(1, 0, rule);
  });
  return padded[0].map((_, line) => `| ${padded.map((cells) => cells[line]).join(" | ")} |`).join("\n");
}
