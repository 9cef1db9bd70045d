// The numbers that phase 1 reads and answers with. src/bindings/request.h gives their order.
import { BY_CODE } from "../tensors/dtypes.js";
import { type Dims, dense, type Layout, type Slots } from "../tensors/operand.js";

/** In place of a dtype, or of a list's length. */
export const ABSENT = -1;

/** The longest shape or list of axes that is passed on. C++ refuses far shorter ones, and says why. */
export const MAX_LIST = 64;

/** What phase 1 is asked. */
export interface Request {
  readonly operands: Slots<Layout>;
  /** Each attribute's list in turn. */
  readonly attrs: readonly number[];
}

/** The part of a call's work that is a plain loop, as in src/cpp/runtime/cut.h. */
export interface Cut {
  readonly shape: Dims;
  /** For each operand, the loop's axis that its first axis runs along. */
  readonly firstAxes: Dims;
  readonly leastIterations: number;
  readonly isElementwise: boolean;
  readonly needsContiguous: boolean;
}

/** What phase 1 answers. */
export interface Reply {
  readonly executor: number;
  readonly workspaceSize: number;
  readonly cut: Cut;
  /** The dtype and shape of every operand that takes part, inferred outputs among them. */
  readonly operands: Slots<Layout>;
}

/** Enough for the request and for its reply. */
export function wordsFor({ operands, attrs }: Request): number {
  const FIELDS_AND_INFERRED_SHAPE = 16;
  let words = FIELDS_AND_INFERRED_SHAPE + attrs.length;
  for (const layout of operands) words += FIELDS_AND_INFERRED_SHAPE + 2 * (layout?.shape.length ?? 0);
  return words;
}

/** Returns the number of words written. */
export function writeRequest({ operands, attrs }: Request, words: Float64Array): number {
  let position = 0;
  words[position++] = operands.length;
  for (const layout of operands) {
    words[position++] = layout ? layout.type.code : ABSENT;
    if (!layout) continue;
    words[position++] = layout.weakness;
    words[position++] = layout.address;
    words[position++] = layout.capacity;
    words[position++] = layout.offset;
    words[position++] = layout.shape.length;
    position = writeItems(layout.shape, words, position);
    words[position++] = layout.strides ? layout.strides.length : ABSENT;
    if (layout.strides) position = writeItems(layout.strides, words, position);
  }
  return writeItems(attrs, words, position);
}

function writeItems(items: Dims, words: Float64Array, start: number): number {
  for (let i = 0; i < items.length; i++) words[start + i] = items[i] as number;
  return start + items.length;
}

export function readReply(executor: number, slots: number, words: Float64Array): Reply {
  let position = 0;
  const next = () => asInteger(words[position++] as number);
  const nextList = () => {
    const list: number[] = [];
    for (let left = next(); left > 0; left--) list.push(next());
    return list;
  };

  const workspaceSize = next();
  const flags = next();
  const leastIterations = next();
  const shape = nextList();
  const firstAxes: number[] = [];
  const operands: (Layout | undefined)[] = [];
  while (operands.length < slots) {
    const type = BY_CODE.get(next());
    firstAxes.push(type ? next() : 0);
    operands.push(type && dense(type, nextList()));
  }
  const cut = { shape, firstAxes, leastIterations, isElementwise: (flags & 1) > 0, needsContiguous: (flags & 2) > 0 };
  return { executor, workspaceSize, cut, operands };
}

/** Engines store a number that came from a Float64Array as a float, and so would every shape copied from it. */
function asInteger(word: number): number {
  return word === (word | 0) ? word | 0 : word;
}
