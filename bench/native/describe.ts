// A graph as the worker reads it. Values name their buffers, and views need no node, since they have strides.
import {
  axesOf,
  axisOf,
  BINARY,
  EXACT_UNARY,
  type Graph,
  type Node,
  REAL_UNARY,
  type Value,
  workOf,
} from "../graph/graph.ts";
import type { Data } from "../problems/dtypes.ts";
import { isTensor, leavesOf, mapLeaves } from "../problems/tensor.ts";
import type { Worker } from "./worker.ts";

const IN_PLACE = [...EXACT_UNARY, ...REAL_UNARY, ...BINARY, "clamp"];
/** For these, no axis does not mean the first or the last. */
const AXIS_IS_OPTIONAL = ["argmax", "argmin", "quantize", "dequantize"];

/** For each intermediate that an elementwise call writes over a dead one, that one. */
function reuses(graph: Graph): Map<Data, Data> {
  const work = workOf(graph);
  const reused = new Map<Data, Data>();
  const isRead = (data: Data, nodes: Node[]) => leavesOf(nodes, isTensor).some((value) => value.data === data);
  for (const [index, { op, inputs, outputs }] of work.entries()) {
    const isDead = ({ data }: Value) =>
      ![...graph.given, ...graph.results].some((value) => value.data === data) && !isRead(data, work.slice(index + 1));
    const fits = ({ dtype, data, strides }: Value) =>
      !strides && dtype === outputs.out.dtype && data.length === outputs.out.data.length;
    const dead = IN_PLACE.includes(op) && inputs.find((value) => fits(value) && isDead(value));
    if (dead) reused.set(outputs.out.data, reused.get(dead.data) ?? dead.data);
  }
  return reused;
}

/** `extras` may hold values too. */
export function describe(graph: Graph, worker: Worker, extras: object = {}, files: string[] = []): unknown {
  const reused = reuses(graph);
  const names = new Map<Data, string>();
  /** Bytes, or null for a file. */
  const buffers: Record<string, number | null> = Object.fromEntries(files.map((name) => [name, null]));
  function bufferOf(data: Data): string {
    const isGiven = graph.given.some((value) => value.data === data);
    const name = names.get(data) ?? (isGiven ? worker.share(data) : `buffer${names.size}`);
    names.set(data, name);
    buffers[name] = isGiven ? null : data.byteLength;
    return name;
  }
  const nodes = workOf(graph).map((node) => ({
    ...node,
    axis: AXIS_IS_OPTIONAL.includes(node.op) ? node.options.axis : axisOf(node),
    axes: axesOf(node.inputs[0], node.options),
  }));
  const described = mapLeaves({ nodes, checked: graph.checked, ...extras }, isTensor, ({ data, ...value }) => ({
    ...value,
    buffer: bufferOf(reused.get(data) ?? data),
  }));
  return { ...(described as object), buffers };
}
