// transpose, reshape and slice. They move no element, so C++ has no operator for them.
import { readTensor } from "../arguments/inputs.js";
import type { Values } from "../arguments/values.js";
import type { Tracing } from "../compile/recorder.js";
import { PlanGroup } from "../memory/plan-group.js";
import { ResidentTensor } from "../memory/resident.js";
import { countOf, type Layout, type Operand, stridesOf } from "../tensors/operand.js";
import type { Plan } from "../tensors/types.js";
import { type Rearrangement, reshaped, sliced, transposed } from "../tensors/views.js";
import { type Entries, type Entry, refusePlanInCompile } from "./entries.js";

const MAX_RANK = 8;

/** Checks a view's own argument against the shape and dtype of `x`. */
type Rule = (read: Values, x: Layout, argument: unknown) => Rearrangement;

/** Counted from the front. */
export function readAxis(read: Values, value: unknown, name: string, rank: number): number {
  const axis = read.integer(value, name);
  if (axis >= -rank && axis < rank) return axis < 0 ? axis + rank : axis;
  return read.expected(name, value, rank > 0 ? `${-rank} to ${rank - 1}` : "none, for a tensor of rank 0");
}

function refusePacked(read: Values, { type }: Layout): void {
  if (type.bytes < 1)
    read.refuse(`x has dtype ${type.name}, whose codes share bytes; expected only a slice of its rows`);
}

const transpose: Rule = (read, x, argument) => {
  refusePacked(read, x);
  const rank = x.shape.length;
  const given = argument == null ? x.shape.map((_, axis) => rank - 1 - axis) : read.integers(argument, "axes");
  const axes = given.map((axis, index) => readAxis(read, axis, `axes[${index}]`, rank));
  if (axes.length !== rank || new Set(axes).size !== rank) {
    read.refuse(`axes is [${given.join(", ")}]; expected each of the ${rank} axes of x once`);
  }
  return (tensor) => transposed(tensor, axes);
};

const reshape: Rule = (read, x, argument) => {
  refusePacked(read, x);
  const given = read.integers(argument, "shape");
  const count = countOf(x.shape);
  const known = given.filter((extent) => extent !== -1);
  const shape = given.map((extent) => (extent === -1 ? count / countOf(known) : extent));
  const fail = (expected: string) => read.refuse(`shape is [${given.join(", ")}]; expected ${expected}`);
  if (given.length > MAX_RANK) fail(`at most ${MAX_RANK} dimensions`);
  if (known.length < given.length - 1 || known.some((extent) => extent < 0)) fail("no negative dimension but one -1");
  if (!shape.every(Number.isSafeInteger) || countOf(shape) !== count) {
    fail(`one for the ${count} elements of x, which has shape [${x.shape.join(", ")}]`);
  }
  return (tensor) => reshaped(tensor, shape);
};

/** By Python's rules. */
const slice: Rule = (read, x, argument) => {
  const options = read.record(argument, "options", ["axis", "start", "end", "step"]);
  const axis = readAxis(read, options.axis ?? 0, "axis", x.shape.length);
  if (axis === x.shape.length - 1) refusePacked(read, x);
  const step = read.integer(options.step ?? 1, "step") || read.expected("step", 0, "any other integer");
  const extent = x.shape[axis] as number;
  const [least, most] = step > 0 ? [0, extent] : [-1, extent - 1];
  const bound = (name: string, fallback: number) => {
    if (options[name] == null) return fallback;
    const index = read.integer(options[name], name);
    return Math.min(Math.max(index < 0 ? index + extent : index, least), most);
  };
  const start = bound("start", step > 0 ? least : most);
  const length = Math.max(Math.ceil((bound("end", step > 0 ? most : least) - start) / step), 0);
  return (tensor) => sliced(tensor, axis, start, length, step);
};

/** A view of the same kind as `tensor`: plain, resident or a placeholder. */
export function viewFor(tracing: Tracing, name: string, tensor: Operand, rearrange: Rearrangement): object {
  const { instance, recorder } = tracing;
  if (recorder) return recorder.view(tensor, rearrange);
  const view = rearrange(tensor) ?? (rearrange(instance.copy(name, tensor)) as Operand);
  if (view.address) return ResidentTensor.viewing(instance, view);
  const { data, shape, type, offset } = view;
  return { data, shape: shape.slice(), dtype: type.name, strides: stridesOf(view).slice(), offset };
}

/** Adds the three to an instance's calls and plans. */
export function addViews(tracing: Tracing, calls: Entries, plans: Entries): void {
  for (const [name, rule] of Object.entries({ transpose, reshape, slice })) {
    const read = tracing.reader(name);
    const check = (x: unknown, argument: unknown, options: unknown): [Operand, Rearrangement] => {
      tracing.instance.runtime.enter(name);
      if (options != null) read.refuse("options are given; expected none, since the result is a view");
      const tensor = readTensor(read, x, "x");
      if (tensor.data) tracing.instance.checkLayout(name, tensor);
      return [tensor, rule(read, tensor, argument)];
    };
    const call: Entry = (x, argument, options) => viewFor(tracing, name, ...check(x, argument, options));
    calls[name] = call;
    // A plan's result is resident: a view of x where that is, and otherwise one of a copy that each run renews.
    plans[name] = (x, argument, options) => {
      if (tracing.recorder) refusePlanInCompile(name);
      const [tensor, rearrange] = check(x, argument, options);
      const isView = rearrange(tensor) !== undefined;
      const { type, address } = tensor;
      if (isView && !address)
        return type.bytes < 1 ? plans.cast?.(call(x, argument), type.name) : plans.copy?.(call(x, argument));
      const copies = isView ? [] : [plans.copy?.(x) as Plan<unknown>];
      const view = call(copies[0]?.out ?? x, argument) as ResidentTensor;
      return new PlanGroup(copies, view, [view]);
    };
  }
}
