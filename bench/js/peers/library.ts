// Runs a graph on a tensor library, given a table of its operators.
import { costOf, flopsOf, isDecomposition } from "../../graph/cost.ts";
import { type Graph, type Node, type Options, type Value, valuesOf } from "../../graph/graph.ts";
import { translate, type Vocabulary } from "../../graph/trace.ts";
import type { Data, DType } from "../../problems/dtypes.ts";
import type { Problem } from "../../problems/problem.ts";
import { isTensor, mapLeaves } from "../../problems/tensor.ts";
import type { Contender } from "../contender.ts";

/** Gives its outputs in the node's order. It may leave out the last. */
export type Operation<T> = (inputs: T[], options: Options<T>, node: Node) => T | T[];
/** From the graph's inputs and constants to its results. */
export type Program<T> = (given: T[]) => T[];

export interface Library<T> {
  operations: Record<string, Operation<T>>;
  rewrites?: Vocabulary["rewrites"];
  holds(dtype: DType): boolean;
  load(value: Value): T;
  read(tensor: T, value: Value): Data;
  free(tensor: T): void;
  /** Compiles the program, or gives it a scope. Without this, intermediates are freed one by one. */
  wrap?(program: Program<T>): Program<T> & { dispose?(): void };
  /** Waits for a lazy result. */
  force?(tensor: T): Promise<unknown>;
}

/** With its intermediates, a larger row would exhaust their memory. */
const MOST_BYTES = 2e8;

/** The best of them takes seconds over a QR of 512 x 512, and tens of seconds over one of 1000 x 1000. */
function isAffordable(graph: Graph): boolean {
  const isQuick = (node: Node) => !isDecomposition(node) || flopsOf(node) <= (node.op === "qr" ? 4e8 : 1.5e9);
  return costOf(graph).bytes <= MOST_BYTES && graph.nodes.every(isQuick);
}

/** Functions that take only tensors, under their own names or ours. */
export function direct<T>(
  library: object,
  same: string,
  renamed: Record<string, string>,
): Record<string, Operation<T>> {
  const names = [...same.split(" ").map((name) => [name, name]), ...Object.entries(renamed)];
  return Object.fromEntries(
    names.map(([kind, name]) => {
      const apply = Reflect.get(library, name) as (...inputs: T[]) => T;
      return [kind, (inputs: T[]) => apply(...inputs)];
    }),
  );
}

function programOf<T>({ given, nodes, results }: Graph, { operations, wrap, free }: Library<T>): Program<T> {
  const steps = nodes.map((node) => ({
    node,
    operation: operations[node.kind],
    outputs: Object.values(node.outputs),
    hasTensorOptions: Object.values(node.options).some(isTensor),
  }));
  const intermediates = wrap ? [] : steps.flatMap(({ outputs }) => outputs).filter((value) => !results.includes(value));
  return (tensors) => {
    const held: T[] = [];
    const get = (value: unknown) => held[(value as Value).id];
    for (const [index, { id }] of given.entries()) held[id] = tensors[index];
    for (const { node, operation, outputs, hasTensorOptions } of steps) {
      const options = hasTensorOptions ? mapLeaves(node.options, isTensor, get) : node.options;
      const made = operation(node.inputs.map(get), options as Options<T>, node);
      if (Array.isArray(made)) for (const [index, tensor] of made.entries()) held[outputs[index].id] = tensor;
      else held[outputs[0].id] = made;
    }
    for (const value of intermediates) free(get(value));
    return results.map(get);
  };
}

export function contenderOf<T>(problem: Problem, written: Graph, library: Library<T>): Contender | undefined {
  const { operations, rewrites, holds, load, read, free, wrap, force } = library;
  const canDo = (graph: Graph) =>
    valuesOf(graph).every(({ dtype }) => holds(dtype)) && graph.nodes.every(({ options }) => !options.out);
  const graph =
    canDo(written) &&
    isAffordable(written) &&
    translate(problem, written, { kinds: Object.keys(operations), rewrites });
  if (!graph || !canDo(graph)) return undefined;

  const { given, results, checked } = graph;
  const bare = programOf(graph, library);
  const run: ReturnType<NonNullable<typeof wrap>> = wrap?.(bare) ?? bare;
  const resident = given.map(load);
  function freeAll(tensors: T[]): void {
    for (const tensor of tensors) if (tensor) free(tensor);
  }
  async function forced(outputs: T[]): Promise<void> {
    for (const output of outputs) await force?.(output);
    freeAll(outputs);
  }
  function call(): Data[] {
    const tensors = given.map((value, index) => (value.role === "input" ? load(value) : resident[index]));
    const outputs = run(tensors);
    const answers = outputs.map((tensor, index) => tensor && read(tensor, results[index]));
    freeAll(outputs);
    freeAll(tensors.filter((tensor, index) => tensor !== resident[index]));
    return answers;
  }
  return {
    plan: force ? () => forced(run(resident)) : () => freeAll(run(resident)),
    call,
    answer: () => call()[results.indexOf(checked)],
    dispose() {
      freeAll(resident);
      run.dispose?.();
    },
  };
}
