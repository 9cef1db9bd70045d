import { MAX_LIST } from "../backend/request.js";
import { BY_NAME, type Data, type ElementType } from "../tensors/dtypes.js";
import { NULL_ARGUMENT, refuse, type Status, show } from "../tensors/errors.js";
import type { Dims, Operand } from "../tensors/operand.js";

export type Options = Readonly<Record<string, unknown>>;

const NO_OPTIONS: Options = {};

/** The instance that a call was made on, as far as reading its arguments needs one. */
export interface Owner {
  convert(call: string, source: Operand, type: ElementType): Data;
}

/**
 * Reads a call's arguments other than tensors, and refuses what only JavaScript can get wrong. Whether they make sense
 * together is for C++ to say. Null counts as absent, since JSON has no undefined.
 */
export class Values {
  constructor(
    readonly name: string,
    readonly owner?: Owner,
  ) {}

  refuse(reason: string, status?: Status): never {
    return refuse(this.name, reason, status);
  }

  expected(name: string, value: unknown, expectation: string): never {
    return this.refuse(`${name} is ${show(value)}; expected ${expectation}`, value == null ? NULL_ARGUMENT : undefined);
  }

  /** An object with no keys but `allowed`. */
  record(value: unknown, name: string, allowed: readonly string[]): Options {
    if (value == null) return NO_OPTIONS;
    if (typeof value !== "object" || Array.isArray(value) || ArrayBuffer.isView(value)) {
      this.expected(name, value, `an object with ${allowed.join(", ")}`);
    }
    for (const key in value) {
      if (!allowed.includes(key) && (value as Options)[key] !== undefined) {
        this.refuse(`unknown key ${show(key)} in ${name}; expected ${allowed.join(", ")}`);
      }
    }
    return value as Options;
  }

  dtype(value: unknown, name: string): ElementType {
    return BY_NAME.get(value) ?? this.expected(name, value, `one of ${[...BY_NAME.keys()].join(", ")}`);
  }

  integer(value: unknown, name: string): number {
    const number = typeof value === "bigint" ? Number(value) : value;
    return Number.isSafeInteger(number) ? (number as number) : this.expected(name, value, "an integer below 2^53");
  }

  integers(value: unknown, name: string): Dims {
    if (Array.isArray(value) && value.length <= MAX_LIST) {
      let safe = 0;
      while (safe < value.length && Number.isSafeInteger(value[safe])) safe++;
      if (safe === value.length) return value;
    } else if (!Array.isArray(value) && !(ArrayBuffer.isView(value) && "length" in value)) {
      this.expected(name, value, "a list of integers");
    }
    const list = value as ArrayLike<unknown>;
    if (list.length > MAX_LIST) this.refuse(`${name} has ${list.length} entries; expected at most 8`);
    return Array.from(list, (item, index) => this.integer(item ?? String(item), `${name}[${index}]`));
  }

  number(value: unknown, name: string): number {
    return typeof value === "number" ? value : this.expected(name, value, "a number");
  }

  flag(value: unknown, name: string): boolean {
    return typeof value === "boolean" ? value : this.expected(name, value, "true or false");
  }
}
