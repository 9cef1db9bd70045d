import { readTensor } from "../arguments/inputs.js";
import type { Values } from "../arguments/values.js";
import { WHOLE, weaknessOf } from "../arguments/weakness.js";
import { type Operand, sameNumbers, snapshot } from "../tensors/operand.js";
import { isContainer, isTensorObject } from "./structure.js";

/** Among the settings: the place of a tensor, and the end of a container. */
const [TENSOR, END] = [Symbol(), Symbol()];

/** The fields of compressed tensors and calibrations whose numbers are no tensors. */
const SETTINGS = ["axis", "blockSize"];

function isTensor(value: unknown): boolean {
  const isNumbers = typeof value === "number" || typeof value === "bigint" || Array.isArray(value);
  return isNumbers || ArrayBuffer.isView(value) || isTensorObject(value);
}

/** The arguments of a compiled function: its tensors, and all else, which a recording holds only for the same values. */
export class Arguments {
  tensors: Operand[] = [];
  readonly settings: unknown[] = [];

  constructor(read: Values, args: readonly unknown[]) {
    for (let i = 0; i < args.length; i++) this.#add(read, args[i], `argument ${i}`);
  }

  /** `args`, with what `replace` makes of the index of each tensor in its place. */
  static replaced(args: readonly unknown[], replace: (index: number) => unknown): unknown[] {
    let count = 0;
    const visit = (value: unknown): unknown => {
      if (!isContainer(value)) return isTensor(value) ? replace(count++) : value;
      if (Array.isArray(value)) return value.map(visit);
      return Object.fromEntries(
        Object.entries(value).map(([key, it]) => [key, SETTINGS.includes(key) ? it : visit(it)]),
      );
    };
    return args.map(visit);
  }

  /** Lets go of the caller's data. */
  keepAsKey(): this {
    this.tensors = this.tensors.map((tensor) => snapshot({ ...tensor, weakness: wholeness(tensor) }));
    return this;
  }

  /** Whether what was recorded for `key` holds for these. */
  match(key: Arguments, needsWholeness: boolean): boolean {
    const { tensors, settings } = this;
    if (settings.length !== key.settings.length) return false;
    for (let i = 0; i < settings.length; i++) if (!Object.is(settings[i], key.settings[i])) return false;
    for (let i = 0; i < tensors.length; i++) {
      const [ours, theirs] = [tensors[i] as Operand, key.tensors[i] as Operand];
      if (ours.type !== theirs.type || !sameNumbers(ours.shape, theirs.shape)) return false;
      if ((ours.form === "numbers") !== (theirs.form === "numbers")) return false;
      if (needsWholeness && wholeness(ours) !== theirs.weakness) return false;
    }
    return true;
  }

  #add(read: Values, value: unknown, name: string): void {
    if (isContainer(value)) {
      for (const [key, item] of Object.entries(value)) {
        this.settings.push(key);
        if (SETTINGS.includes(key)) this.settings.push(String(item));
        else this.#add(read, item, `${name}.${key}`);
      }
      this.settings.push(END);
    } else if (isTensor(value)) {
      this.settings.push(TENSOR);
      this.tensors.push(readTensor(read, value, name));
    } else {
      this.settings.push(value);
    }
  }
}

function wholeness(tensor: Operand): number {
  return weaknessOf(tensor) & WHOLE;
}
