// The peer that is no library. As a plan it keeps its outputs, and as a plain call it allocates them.
import { matricesOf } from "../../graph/cost.ts";
import { type Graph, type Node, valuesOf, workOf } from "../../graph/graph.ts";
import { isComplex, type NumberData, STORAGE } from "../../problems/dtypes.ts";
import type { Problem } from "../../problems/problem.ts";
import type { Loop } from "../../problems/row.ts";
import { isTensor, leavesOf } from "../../problems/tensor.ts";
import type { Entrant } from "../contender.ts";
import { DECOMPOSITION_LOOPS } from "./decompositions.ts";
import { foldLoop } from "./folds.ts";
import { mapLoop } from "./maps.ts";
import { productLoop } from "./products.ts";
import { Source } from "./source.ts";

type Fill = ReturnType<Loop>;

const LARGEST_BY_HAND = 32;
let copies = 0;

/** The count keeps the engine from sharing this copy's compiled code, and what it has learnt, with another row. */
function compile<T>(scope: Record<string, unknown>, expression: string): T {
  return new Function(...Object.keys(scope), `return ${expression}; // ${copies++}`)(...Object.values(scope));
}

function fromLoop(loop: Loop, { inputs }: Problem, sizes: number[] = []): Fill {
  const data = leavesOf(inputs, isTensor).map((tensor) => tensor.data as NumberData);
  return compile<Loop>({}, String(loop))(data, sizes);
}

function decomposition(problem: Problem, node: Node): Fill | undefined {
  const { batch, m, n } = matricesOf(node);
  const [a, b] = node.inputs;
  const isPlain = !node.options.mode && !isComplex(a.dtype) && b?.shape.length !== a.shape.length;
  return isPlain && (node.op === "lstsq" ? m >= n : m === n) && n <= LARGEST_BY_HAND
    ? fromLoop(DECOMPOSITION_LOOPS[node.op], problem, [batch, n, m])
    : undefined;
}

function fillOf(problem: Problem, graph: Graph): Fill | undefined {
  const { op, loop } = problem.row;
  if (loop) return fromLoop(loop, problem);
  if (!op) return undefined;
  const [node] = workOf(graph);
  if (op in DECOMPOSITION_LOOPS) return decomposition(problem, node);
  const isPlain = valuesOf(graph).every(({ dtype, role }) => role === "result" || !dtype.endsWith("int64"));
  const source = new Source();
  const text = isPlain && (mapLoop(source, node) ?? productLoop(source, node) ?? foldLoop(source, node));
  return text ? compile(source.scope, `(outputs) => { const out = outputs[0]; ${text} }`) : undefined;
}

export const plainLoop: Entrant = async (problem, graph) => {
  const fill = fillOf(problem, graph);
  if (!fill) return undefined;
  const allocate = () => graph.results.map(({ dtype, data }) => new STORAGE[dtype](data.length) as NumberData);
  const kept = allocate();
  const plan = () => fill(kept);
  return {
    plan,
    call: graph.nodes.some(({ options }) => options.out) ? plan : () => fill(allocate()),
    answer() {
      plan();
      return kept[graph.results.indexOf(graph.checked)];
    },
    dispose() {},
  };
};
