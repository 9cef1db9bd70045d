// Runs what the visitor typed, in a worker that serves one run.
import * as laneops from "laneops";
import { inspect } from "loupe";

export interface Line {
  text: string;
  isError: boolean;
}

interface Inputs {
  source: string;
  chip: string;
  data: laneops.Tensor | undefined;
  /** The input of a call that was sent to the console. */
  file: File | undefined;
}

const MOST_LINES = 500;
const LONGEST_VALUE = 2000;
/** Enough to reach from inside the library to the visitor's line. */
const STACK_FRAMES = 50;

const moduleAt = (source: string): string => URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

const plainZero = (text: string): string => (text === "+0" ? "0" : text);

/** A worker has no import map, so each module's name is replaced with the address of one that stands for it. */
function link(source: string, modules: Record<string, object>): string {
  Object.assign(globalThis, { standIns: modules });
  return source.replace(/(?<=\b(?:from|import)\s*\(?\s*)(["'])([\w:/]+)\1/g, (written, _, name: string) =>
    Object.hasOwn(modules, name)
      ? `"${moduleAt(`export const { ${Object.keys(modules[name])} } = standIns["${name}"];`)}"`
      : written,
  );
}

/** A browser does not say where in an imported module a syntax error is. */
async function lineOfSyntaxError(source: string): Promise<number | undefined> {
  const { parse } = await import("acorn");
  try {
    parse(source, { ecmaVersion: "latest", sourceType: "module" });
  } catch (error) {
    return (error as { loc?: { line: number } }).loc?.line;
  }
}

export async function evaluate({ source, chip, data, file }: Inputs, print: (line: Line) => void): Promise<void> {
  const library = { ...laneops, load: (options?: laneops.LoadOptions) => laneops.load({ soc: chip, ...options }) };
  async function readFile(name: string): Promise<ArrayBuffer> {
    if (name === file?.name) return file.arrayBuffer();
    throw new Error(`The console has no file ${name}. Press "To console" under its result again.`);
  }
  const program = moduleAt(link(source, { laneops: library, "node:fs/promises": { readFile } }));

  const lineOf = ({ stack }: Error): number | undefined =>
    Number.parseInt(stack?.split(`${program}:`)[1] ?? "", 10) || undefined;
  const showError = (error: Error, line = lineOf(error)): string =>
    `${error.name}: ${error.message}${line ? ` (line ${line})` : ""}`;
  function show(value: unknown): string {
    if (value instanceof Error) return showError(value);
    return typeof value === "string"
      ? value.slice(0, LONGEST_VALUE)
      : inspect(value, { truncate: LONGEST_VALUE, stylize: plainZero });
  }
  /** Each kind of line has its own allowance, so that no amount of logging hides an error. */
  function printer(kind: string, isError: boolean): (...values: unknown[]) => void {
    let printed = 0;
    return (...values) => {
      if (++printed <= MOST_LINES) print({ text: values.map(show).join(" "), isError });
      if (printed === MOST_LINES + 1) print({ text: `Only the first ${MOST_LINES} ${kind} are shown.`, isError: true });
    };
  }

  const [log, warn, uncaught] = [printer("lines", false), printer("warnings", true), printer("errors", true)];
  Object.assign(console, { log, info: log, debug: log, table: log, warn, error: warn });
  Object.assign(Error, { stackTraceLimit: STACK_FRAMES });
  Object.assign(globalThis, { laneops: library, ops: await library.load(), data });
  addEventListener("unhandledrejection", ({ reason }) => uncaught(reason));
  addEventListener("error", (event) => {
    event.preventDefault();
    uncaught(event.error);
  });
  await import(/* @vite-ignore */ program).catch(async (error: unknown) =>
    uncaught(
      error instanceof SyntaxError ? showError(error, lineOf(error) ?? (await lineOfSyntaxError(source))) : error,
    ),
  );
}
