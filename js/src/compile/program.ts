import { isPlainObject } from "../arguments/foreign.js";
import { GRAPH } from "../backend/table.js";
import type { Instance } from "../execution/instance.js";
import type { CallSite } from "../execution/prepared-call.js";
import { Handle } from "../memory/handle.js";
import { refuse } from "../tensors/errors.js";
import { dense, isIntact, type Layout, type Operand } from "../tensors/operand.js";
import type { Linked, Value } from "./graph.js";
import type { Recorder } from "./recorder.js";
import { isTensorObject, type Rebuild, rebuilder } from "./structure.js";

/** One recording of a function, ready to run. */
export class Program {
  readonly needsWholeness: boolean;
  readonly #instance: Instance;
  readonly #site: CallSite;
  readonly #linked: Linked;
  readonly #results: readonly Layout[];
  readonly #rebuild: Rebuild<readonly Operand[]>;
  /** The arrays that the function closes over, which the caller could detach between runs. */
  readonly #outside: readonly Operand[];
  /** Keeps alive the resident tensors that the function closes over. */
  readonly #lease: Handle;

  constructor(instance: Instance, recorder: Recorder, returned: unknown) {
    const values: Value[] = [];
    const isBranch = (value: unknown) =>
      Array.isArray(value) || (Object(value) === value && !isTensorObject(value) && isPlainObject(value as object));
    this.#rebuild = rebuilder(returned, isBranch, (leaf) => {
      if (typeof leaf !== "object" || leaf === null) return constant(leaf);
      const { value, isScalar } = recorder.returned(leaf);
      return output(values.push(value) - 1, value.layout, isScalar);
    });
    if (values.length === 0)
      refuse("compile", "the function returned no tensor; expected one, or an array or object of them");

    const results = recorder.graph.results(values);
    const closedOver = [...recorder.closedOver.keys()];
    this.needsWholeness = recorder.needsWholeness;
    this.#instance = instance;
    this.#site = { ...instance.site(GRAPH, "compile", []), alias: undefined };
    this.#linked = recorder.graph.link(results);
    this.#results = results.map(({ layout }) => layout);
    this.#outside = closedOver.filter(({ data }) => data);
    this.#lease = new Handle(instance, { blocks: closedOver.map(({ address }) => address).filter(Boolean) });
  }

  run(args: readonly Operand[]): unknown {
    if (!this.#outside.every(isIntact)) refuse("compile", "an array that the function uses is detached, or has shrunk");
    const { sources, attrs } = this.#linked;
    const operands: Operand[] = [];
    for (const source of sources) operands.push(source(args));
    for (const { type, shape } of this.#results) operands.push(dense(type, shape));
    this.#instance.run(this.#site, { operands, inputCount: sources.length, attrs, isInPlace: false });
    return this.#rebuild(operands.slice(sources.length));
  }

  dispose(): void {
    if (!this.#instance.runtime.isDisposed) this.#instance.forget(this.#site);
    this.#lease.dispose();
  }
}

function constant(value: unknown): Rebuild<unknown> {
  return () => value;
}

function output(index: number, { shape, type }: Layout, isScalar: boolean): Rebuild<readonly Operand[]> {
  const kept = shape.slice();
  return (outputs) => {
    const { data } = outputs[index] as Operand;
    return isScalar ? Number(data?.[0]) : { data, shape: kept.slice(), dtype: type.name };
  };
}
