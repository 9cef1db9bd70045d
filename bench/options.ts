// The command line.
import { parseArgs } from "node:util";
import { randomRows } from "./problems/random-rows.ts";
import { nameOf, type Row, twinOf } from "./problems/row.ts";
import { ROWS } from "./problems/rows.ts";
import { INTERFACES, type Interface } from "./report/results.ts";

export const USAGE = `Usage: npm run bench -- [PATTERN] [OPTION...]

Measures the rows whose names match the regular expression PATTERN, and the twins that they are compared with.

  -i, --interface LIST  any of plan, call and c, separated by commas (default: all)
      --no-peers        time laneops alone, compare it with the peers' saved times, and save nothing
      --no-build        use what is already built
      --random COUNT    draw rows at random and list the slowest (default interfaces: plan,c)
      --seed NUMBER     for --random (default: 1)
      --list            print the names of the rows
      --saved           measure nothing, and show the saved results
      --write           rewrite the tables of docs/performance.md from the saved results
  -h, --help`;

export interface Options {
  rows: Row[];
  interfaces: Interface[];
  peers: boolean;
  build: boolean;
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

function selectRows(rows: Row[], pattern: string): Row[] {
  const matches = rows.filter((row) => new RegExp(pattern).test(nameOf(row)));
  if (matches.length === 0) throw new Error(`no row matches /${pattern}/; --list prints their names`);
  const names = new Set(matches.flatMap((row) => [row, twinOf(row) ?? row]).map(nameOf));
  return rows.filter((row) => names.has(nameOf(row)));
}

export function parseOptions(): Options {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    allowNegative: true,
    options: {
      interface: { type: "string", short: "i" },
      peers: { type: "boolean", default: true },
      build: { type: "boolean", default: true },
      random: { type: "string" },
      seed: { type: "string", default: "1" },
      list: { type: "boolean", default: false },
      saved: { type: "boolean", default: false },
      write: { type: "boolean", default: false },
      help: { type: "boolean", short: "h", default: false },
    },
  });
  const { random, seed, interface: faces = random ? "plan,c" : INTERFACES.join(), ...flags } = values;
  const peers = flags.peers && !random;
  if (flags.write && !peers) throw new Error("--write needs a run with peers, on the fixed rows");
  const rows = random ? randomRows(wholeNumber("random", random), wholeNumber("seed", seed)) : ROWS;
  return {
    ...flags,
    peers,
    random: Boolean(random),
    rows: selectRows(rows, positionals.join(" ")),
    interfaces: faces.split(",").map(interfaceNamed),
  };
}
