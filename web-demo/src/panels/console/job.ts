// Runs what the visitor typed, in a worker that serves one run.
import * as laneops from "laneops";
import { inspect } from "loupe";
import type { Real } from "../../tensors/real.ts";

export interface Line {
  text: string;
  isError: boolean;
}

const MOST_LINES = 500;
const LONGEST_VALUE = 2000;

const moduleAt = (source: string): string => URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

const plainZero = (text: string): string => (text === "+0" ? "0" : text);

function show(value: unknown): string {
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  return typeof value === "string"
    ? value.slice(0, LONGEST_VALUE)
    : inspect(value, { truncate: LONGEST_VALUE, stylize: plainZero });
}

export async function evaluate(
  source: string,
  soc: string,
  data: Real | undefined,
  print: (line: Line) => void,
): Promise<void> {
  let printed = 0;
  const printer =
    (isError: boolean) =>
    (...values: unknown[]): void => {
      if (++printed <= MOST_LINES) print({ text: values.map(show).join(" "), isError });
      if (printed === MOST_LINES + 1) print({ text: `Only the first ${MOST_LINES} lines are shown.`, isError: true });
    };
  const [log, error] = [printer(false), printer(true)];
  Object.assign(console, { log, info: log, table: log, warn: error, error });
  Object.assign(globalThis, { laneops, ops: await laneops.load({ soc }), data });
  addEventListener("unhandledrejection", ({ reason }) => error(reason));
  addEventListener("error", (event) => error(event.error));

  // A worker has no import map, so the package's name is replaced with the address of a module that stands for it.
  const library = moduleAt(`export const { ${Object.keys(laneops)} } = globalThis.laneops;`);
  const program = moduleAt(source.replace(/(?<=\b(?:from|import)\s*\(?\s*)(["'])laneops\1/g, `"${library}"`));
  await import(/* @vite-ignore */ program).catch(error);
}
