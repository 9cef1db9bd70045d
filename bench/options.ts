// The command line.
import { parseArgs } from "node:util";
import { FAMILIES } from "./problems/families.ts";
import { randomFamilies } from "./problems/random-rows.ts";
import { type Duel, type Family, INTERFACES, type Interface, isDuel, type Row } from "./problems/row.ts";

export const USAGE = `Usage: npm run bench -- [PATTERN] [OPTION...]

Measures the rows that match the regular expression PATTERN, by their names or by their family's title.

  -i, --interface LIST  any of call, plan and c, separated by commas (default: those that each row has)
      --no-peers        time laneops alone, compare it with the peers' saved times, and save nothing
      --all-peers       show every peer's time, not only the fastest's
      --no-build        use what is already built
      --preset NAME     the CMake preset of the native library (default: native)
      --random COUNT    draw rows at random and list the worst; with --peers, against those too
      --seed NUMBER     for --random (default: 1)
      --list            print the names of the rows
      --saved           measure nothing, and show the saved results
      --write           then rewrite docs/performance*.md from the saved results
  -h, --help`;

/** A row, and the interfaces to measure it through. */
export interface Choice {
  row: Row | Duel;
  faces: Interface[];
}

export interface Options {
  families: Family<Choice>[];
  peers: boolean;
  "all-peers": boolean;
  build: boolean;
  preset: string;
  random: boolean;
  list: boolean;
  saved: boolean;
  write: boolean;
  help: boolean;
}

function wholeNumber(option: string, text: string): number {
  if (!/^\d+$/.test(text)) throw new Error(`--${option} is "${text}"; expected a whole number`);
  return Number(text);
}

function interfaceNamed(name: string): Interface {
  const face = INTERFACES.find((known) => known === name);
  if (!face) throw new Error(`there is no interface "${name}"; expected ${INTERFACES.join(", ")}`);
  return face;
}

export function choose(families: Family[], pattern = /^/, asked?: Interface[]): Family<Choice>[] {
  const chosen = families.map((family) => {
    const rows = family.rows
      .filter(({ name }) => pattern.test(name) || pattern.test(family.title))
      .map((row): Choice => {
        if (isDuel(row)) return { row, faces: (asked ?? INTERFACES).filter((face) => face === "call") };
        return { row, faces: asked ?? row.interfaces ?? family.interfaces };
      });
    return { ...family, rows: rows.filter(({ faces }) => faces.length > 0) };
  });
  return chosen.filter(({ rows }) => rows.length > 0);
}

export function parseOptions(): Options {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    allowNegative: true,
    options: {
      interface: { type: "string", short: "i" },
      peers: { type: "boolean" },
      "all-peers": { type: "boolean", default: false },
      build: { type: "boolean", default: true },
      preset: { type: "string", default: "native" },
      random: { type: "string" },
      seed: { type: "string", default: "1" },
      list: { type: "boolean", default: false },
      saved: { type: "boolean", default: false },
      write: { type: "boolean", default: false },
      help: { type: "boolean", short: "h", default: false },
    },
  });
  const { random, seed, interface: faces, peers = !random, ...flags } = values;
  if (flags.write && (random || !peers)) throw new Error("--write needs a run with peers, on the fixed rows");
  const all = random ? randomFamilies(wholeNumber("random", random), wholeNumber("seed", seed)) : FAMILIES;
  const pattern = new RegExp(positionals.join(" "));
  const families = choose(all, pattern, faces?.split(",").map(interfaceNamed));
  if (families.length === 0) throw new Error(`no row matches ${pattern}; --list prints their names`);
  return { ...flags, peers, random: Boolean(random), families };
}
