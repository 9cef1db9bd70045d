// One line of the benchmark. It is written once, as a user would call laneops; every peer's version follows from that.
import type { NumberData } from "./dtypes.ts";
import { isOperand, type Operand } from "./operand.ts";
import type { Operators, Result } from "./tensor.ts";

export const INTERFACES = ["call", "plan", "c"] as const;
export type Interface = (typeof INTERFACES)[number];

/**
 * A plain loop. Given the inputs, it allocates what it needs and returns a function that fills the outputs. It is
 * compiled afresh from its source for each row, so it can use nothing from outside itself.
 */
export type Loop = (inputs: NumberData[], sizes: number[]) => (outputs: NumberData[]) => void;

export interface Row {
  name: string;
  /** Operands may stand at any depth, as in options or a list. */
  args: unknown[];
  program(ops: Operators, ...args: Result[]): unknown;
  /** The operator, if the program is one call of it. Any other program is given to `compile`. */
  op?: string;
  loop?: Loop;
  /** Those of its family unless it says so. */
  interfaces?: Interface[];
  /** Whether no peer can be given its inputs. */
  isAlone?: boolean;
  /** Measures this many threads against one, in place of peers. */
  threads?: number;
}

/** What only JavaScript can be asked, such as nested arrays. Each side returns what must agree with the other's. */
export interface Duel {
  name: string;
  sides(ops: Operators): { ours(): unknown; byHand?(): unknown };
}

export interface Family<Member = Row | Duel> {
  title: string;
  interfaces: Interface[];
  rows: Member[];
}

export const isDuel = (row: Row | Duel): row is Duel => "sides" in row;

function describe(value: unknown): string {
  if (isOperand(value)) return value.name;
  if (Array.isArray(value)) return `[${value.map(describe).join(", ")}]`;
  if (!(value instanceof Object)) return String(value);
  const entries = Object.entries(value).filter(([, entry]) => entry !== undefined);
  return entries.map(([key, entry]) => (entry === true ? key : `${key} ${describe(entry)}`)).join(", ");
}

/** `ops[op](...args)`. */
export function call(op: string, ...args: unknown[]): Row {
  const name = `${op} ${args.map(describe).filter(Boolean).join(", ")}`;
  return { name, args, op, program: (ops, ...made) => ops[op](...made) };
}

/** Several calls, with a fused plain loop if one is given. */
export function job(name: string, args: Operand[], program: Row["program"], loop?: Loop): Row {
  return { name, args, program, loop };
}

export const only = (interfaces: Interface[], row: Row): Row => ({ ...row, interfaces });
