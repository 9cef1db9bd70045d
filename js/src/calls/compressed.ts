// take, slice, concat and upload of a compressed tensor: the same call on each of its parts.
import { isCompressed, readTensor } from "../arguments/inputs.js";
import type { Options, Values } from "../arguments/values.js";
import type { Tracing } from "../compile/recorder.js";
import { aliasDispose } from "../memory/handle.js";
import { PlanGroup } from "../memory/plan-group.js";
import { ResidentTensor } from "../memory/resident.js";
import { countOf, type Dims, sameNumbers } from "../tensors/operand.js";
import type { Plan } from "../tensors/types.js";
import { broadcast } from "../tensors/views.js";
import type { Entries, Entry } from "./entries.js";
import { readAxis, viewFor } from "./views.js";

type Part = "codes" | "scales" | "zeroPoints";
type Parts = Partial<Record<Part, unknown>>;
const PARTS: readonly Part[] = ["codes", "scales", "zeroPoints"];

/** A compressed tensor in which each index of one axis has scales and zero points of its own. */
interface Rows {
  readonly parts: Parts;
  readonly axis: number;
  /** For each axis. */
  readonly block: Dims;
  /** Whether the caller gave the block's size as a number. */
  readonly isLone: boolean;
}

/** Makes each part that `like` has. If one fails, those before it are disposed. */
function eachPart(like: Parts, make: (part: Part) => unknown): Parts {
  const parts: Parts = {};
  try {
    for (const part of PARTS) if (like[part] != null) parts[part] = make(part);
  } catch (error) {
    disposeAll(Object.values(parts));
    throw error;
  }
  return parts;
}

function disposeAll(values: readonly unknown[]): void {
  for (const value of values) (value as Partial<Plan<unknown>>).dispose?.();
}

/** One whose parts are resident can be disposed as a whole. */
function compressedOf(parts: Parts, blockSize: unknown): object {
  const result = { ...parts, blockSize };
  if (!(parts.codes instanceof ResidentTensor)) return result;
  const methods = aliasDispose({ dispose: () => disposeAll(Object.values(parts)) });
  // They do not enumerate, so that the object is still just its parts.
  for (const key of Reflect.ownKeys(methods)) Object.defineProperty(result, key, { value: methods.dispose });
  return result;
}

function readBlockSize(read: Values, { blockSize }: Options, name: string): number | Dims {
  const field = `${name}.blockSize`;
  return typeof blockSize === "number" ? read.integer(blockSize, field) : read.integers(blockSize, field).slice();
}

export function uploadCompressed(read: Values, x: Options, upload: (part: unknown, name: string) => unknown): object {
  const blockSize = readBlockSize(read, x, "x");
  return compressedOf(
    eachPart(x, (part) => upload(x[part], `x.${part}`)),
    blockSize,
  );
}

/** Views that this makes are added to `made`. */
function readRows(tracing: Tracing, read: Values, x: unknown, name: string, options: Options, made: unknown[]): Rows {
  if (!isCompressed(x)) return read.expected(name, x, "a compressed tensor, like the first");
  const { shape } = readTensor(read, x.codes, `${name}.codes`);
  const axis = readAxis(read, options.axis ?? 0, "axis", shape.length);
  const size = readBlockSize(read, x, name);
  const block = typeof size === "number" ? shape.map((_, at) => (at === shape.length - 1 ? size : 1)) : size.slice();
  const [length, extent] = [block[axis] as number, shape[axis] as number];
  if (block.length !== shape.length || block.some((each) => each < 1)) {
    read.refuse(
      `${name}.blockSize is [${block.join(", ")}]; expected a positive length for each of ${shape.length} axes`,
    );
  }
  if (length > 1 && length < extent) {
    read.refuse(`${name} has blocks of ${length} along axis ${axis}; expected an axis that no block spans in part`);
  }
  const countsOf = () => shape.map((each, at) => Math.ceil(each / (block[at] as number)));
  const given = countsOf();
  block[axis] = 1;
  const counts = countsOf();

  const parts = eachPart(x, (part) => {
    const tensor = readTensor(read, x[part], `${name}.${part}`);
    if (part === "codes" || sameNumbers(tensor.shape, counts)) return x[part];
    if (!sameNumbers(tensor.shape, given) && (part === "scales" || countOf(tensor.shape) !== 1)) {
      read.refuse(`${name}.${part} has shape [${tensor.shape.join(", ")}]; expected [${given.join(", ")}]`);
    }
    made.push(viewFor(tracing, read.name, tensor, (layout) => broadcast(layout, counts)));
    return made.at(-1);
  });
  return { parts, axis, block, isLone: typeof size === "number" };
}

/** What one of the three makes of its arguments: those of each part's call, but for the options, and the new blocks. */
interface Split {
  readonly rows: Rows;
  readonly block: Dims;
  argumentsOf(part: Part): unknown[];
}
type Splitter = (rowsOf: (x: unknown, name: string) => Rows, read: Values, args: unknown[]) => Split;

const slice: Splitter = (rowsOf, _, [x]) => {
  const rows = rowsOf(x, "x");
  return { rows, block: rows.block, argumentsOf: (part) => [rows.parts[part]] };
};

const take: Splitter = (rowsOf, read, [x, indices]) => {
  const rows = rowsOf(x, "x");
  const block = rows.block.slice();
  block.splice(rows.axis, 1, ...readTensor(read, indices, "indices").shape.map(() => 1));
  return { rows, block, argumentsOf: (part) => [rows.parts[part], indices] };
};

const concat: Splitter = (rowsOf, read, [list]) => {
  const all = (list as unknown[]).map((x, index) => rowsOf(x, `tensors[${index}]`));
  const rows = all[0] as Rows;
  const kindOf = ({ parts, block }: Rows) =>
    `${readTensor(read, parts.codes, "codes").type.name} in blocks of [${block.join(", ")}] ${parts.zeroPoints ? "with" : "without"} zero points`;
  all.forEach((other, index) => {
    if (kindOf(other) !== kindOf(rows)) read.refuse(`tensors[${index}] is ${kindOf(other)}; expected ${kindOf(rows)}`);
  });
  return { rows, block: rows.block, argumentsOf: (part) => [all.map(({ parts }) => parts[part])] };
};

/** Lets the three take compressed tensors, as calls and as plans. */
export function addCompressedRows(tracing: Tracing, calls: Entries, plans: Entries): void {
  for (const [name, splitter] of Object.entries({ slice, take, concat })) {
    const read = tracing.reader(name);
    const [plainCall, plainPlan] = [calls[name] as Entry, plans[name] as Entry];
    const optionsAt = name === "take" ? 2 : 1;

    const onParts = (args: unknown[], isPlan: boolean): unknown => {
      const options = (args[optionsAt] ?? {}) as Options;
      const out = options.out == null ? undefined : read.record(options.out, "out", [...PARTS, "blockSize"]);
      const made: unknown[] = [];
      try {
        const { rows, block, argumentsOf } = splitter(
          (x, at) => readRows(tracing, read, x, at, options, made),
          read,
          args,
        );
        const blockSize = rows.isLone ? block.at(-1) : block;
        const optionsOf = (part: Part) =>
          out ? { ...options, out: out[part] ?? read.refuse(`out lacks ${part}`) } : options;
        // With `out`, all parts are planned before any is written.
        const entry = isPlan || out ? plainPlan : plainCall;
        const results = eachPart(rows.parts, (part) => entry(...argumentsOf(part), optionsOf(part)));
        if (entry === plainCall) return compressedOf(results, blockSize);

        const outs = eachPart(results, (part) => (results[part] as Plan<unknown>).out);
        const result = out ? Object.assign(out, { blockSize }) : compressedOf(outs, blockSize);
        const group = new PlanGroup(Object.values(results) as Plan<unknown>[], result, []);
        if (isPlan) return group;
        made.push(group);
        return group.run();
      } finally {
        disposeAll(made);
      }
    };
    const hasParts = (first: unknown) => isCompressed(name === "concat" && Array.isArray(first) ? first[0] : first);
    calls[name] = (...args) => (hasParts(args[0]) ? onParts(args, false) : plainCall(...args));
    plans[name] = (...args) => (hasParts(args[0]) ? onParts(args, true) : plainPlan(...args));
  }
}
