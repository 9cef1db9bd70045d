// Calls that are to run as one. C++ plans them: see src/cpp/graph.
import { ABSENT, type Request, wordsFor, writeRequest } from "../backend/request.js";
import { PlanFlag } from "../backend/runtime.js";
import { pack } from "../execution/heap-copy.js";
import type { Instance } from "../execution/instance.js";
import type { CallSite } from "../execution/prepared-call.js";
import { checkResultSize } from "../tensors/errors.js";
import {
  type Dims,
  dense,
  denseBytes,
  isContiguous,
  type Layout,
  type Operand,
  operand,
  type Slots,
  stridesOf,
} from "../tensors/operand.js";

/** Finds one input of a run, given the tensors among that run's arguments. */
export type Source = (args: readonly Operand[]) => Operand;

/** An input, which has a `source`; or else what a node writes, or a view of that. */
export interface Value {
  readonly layout: Operand;
  readonly source?: Source;
  /** What this is a view of. */
  readonly base?: Value;
}

interface Node {
  readonly operator: number;
  readonly attrs: Dims;
  readonly inputs: Slots<Value>;
  readonly outputs: Slots<Value>;
}

/** A graph as one call: of the inputs that `sources` find, and then of outputs with the layouts of `results`. */
export interface Linked {
  readonly sources: readonly Source[];
  readonly attrs: Dims;
}

export class Graph {
  readonly #nodes: Node[] = [];
  /** The values that must stay intermediates, since a node reads a view of them; and those that are results. */
  readonly #taken = new Set<Value>();

  constructor(
    readonly instance: Instance,
    readonly name: string,
  ) {}

  /** Phase 1 of one call, which gives its outputs. */
  add(site: CallSite, attrs: Dims, given: Slots<Value>): Slots<Value> {
    const { runtime } = this.instance;
    const operands = [...given.map((input) => input?.layout), ...site.outputs.map(() => undefined)];
    const reply = runtime.plan(site.alias, site.operator, { operands, attrs }, site.internal ? PlanFlag.internal : 0);
    runtime.native.destroy(reply.executor);
    const line = runtime.log && !site.internal && runtime.ask((native) => native.message());

    const outputs = reply.operands.slice(given.length).map((layout) => {
      if (layout) checkResultSize(site.name, "a result", denseBytes(layout));
      return layout && { layout: dense(layout.type, layout.shape) };
    });
    const inputs = reply.cut.isElementwise ? given : given.map((input) => input && this.#asStaged(input));
    this.#push({ operator: site.operator, attrs, inputs, outputs });
    if (line) runtime.log?.(line);
    return outputs;
  }

  /** One of the package's own steps, with one input and one output. */
  step(operator: string, input: Value, attrs: Dims): Value {
    return this.add(this.instance.internalSite(this.name, operator), attrs, [input])[0] as Value;
  }

  /** A dense copy, or else one into a tensor of the given layout. */
  copy(input: Value, layout = dense(input.layout.type, input.layout.shape)): Value {
    const isPacked = layout.type.bytes < 1;
    const { operator } = this.instance.internalSite(this.name, isPacked ? "cast" : "copy");
    const output = { layout };
    this.#push({ operator, attrs: isPacked ? [ABSENT] : [], inputs: [input], outputs: [output] });
    return output;
  }

  /** For each of `values`, one that can be an output of the graph and has the same elements in order. */
  results(values: readonly Value[]): Value[] {
    // An output is read only whole, so the base of a view that will be copied cannot be one.
    const bases = values.map((value) => value.base ?? value);
    for (const { base } of values) if (base && bases.indexOf(base) < bases.lastIndexOf(base)) this.#taken.add(base);
    return values.map((value) => {
      const base = value.base ?? value;
      const isAll = isContiguous(value.layout) && denseBytes(value.layout) === denseBytes(base.layout);
      const result = !value.source && isAll && !this.#taken.has(base) ? base : this.copy(value);
      this.#taken.add(result);
      return result;
    });
  }

  /** Leaves out what `results` do not need. src/bindings/module.cc gives the order of the words. */
  link(results: readonly Value[]): Linked {
    const needed = new Set(results);
    const nodes = this.#nodes
      .slice()
      .reverse()
      .filter(({ inputs, outputs }) => {
        if (!outputs.some((output) => output && needed.has(output))) return false;
        for (const input of inputs) if (input) needed.add(input.base ?? input);
        return true;
      });
    nodes.reverse();

    const inputs = [...needed].filter(({ source }) => source);
    const written = nodes.flatMap(({ outputs }) => outputs);
    const storages = new Map([...new Set([...inputs, ...results, ...written])].map((value, index) => [value, index]));
    const layoutOf = (value: Value): Layout => ({
      ...value.layout,
      strides: stridesOf(value.layout),
      address: storages.get(value.base ?? value) as number,
    });
    const calls = nodes.map(({ operator, attrs, inputs, outputs }) => {
      const operands = [...inputs, ...outputs].map((value) => value && layoutOf(value));
      return { words: [operator, ...wordsOf({ operands, attrs })], uses: operands.length };
    });
    const uses = calls.reduce((sum, call) => sum + call.uses, 0);
    return {
      sources: inputs.map(({ source }) => source as Source),
      attrs: [inputs.length, storages.size, nodes.length, uses].concat(calls.flatMap(({ words }) => words)),
    };
  }

  #push(node: Node): void {
    for (const input of node.inputs) if (input?.base) this.#taken.add(input.base);
    this.#nodes.push(node);
  }

  /** The order of a sum may follow its input's strides, which a plain call changes if it leaves wide gaps behind. */
  #asStaged(value: Value): Value {
    const { type, shape, strides } = value.layout;
    if (!value.base || !strides || type.bytes < 1 || shape.includes(0) || strides.includes(0)) return value;
    const packing = pack(value.layout, false);
    if (packing.loops.length === 0) return value;
    return this.copy(value, operand(type, shape, packing.strides, packing.origin, packing.capacity, undefined));
  }
}

function wordsOf(request: Request): Float64Array {
  const words = new Float64Array(wordsFor(request));
  return words.subarray(0, writeRequest(request, words));
}
