// Checks and times one row in the native worker.
import { SUMS_BY_PRODUCT } from "../graph/composites.ts";
import { flopsOf, isDecomposition } from "../graph/cost.ts";
import { type Graph, VIEWS, valuesOf } from "../graph/graph.ts";
import { trace, translate, type Vocabulary } from "../graph/trace.ts";
import type { Trial } from "../js/measure.ts";
import { isPacked } from "../problems/dtypes.ts";
import { f32 } from "../problems/operand.ts";
import { Problem } from "../problems/problem.ts";
import { call } from "../problems/row.ts";
import { count } from "../problems/tensor.ts";
import { type Runner, race } from "../race.ts";
import { faultOf, LIMIT, type Measurement, OURS, THREADED } from "../report/results.ts";
import { describe } from "./describe.ts";
import type { Worker } from "./worker.ts";

/** With fewer elements than this, a call from Python is all overhead, and what is left of it is noise. */
const LEAST_FOR_PYTHON = 1000;
/** However large the overhead is measured to be, a peer keeps this share of its time. */
const LEAST_SHARE = 0.1;

/** Enters the contender in the worker, and tells whether it can do the row. */
type Entrant = (name: string) => Promise<boolean>;

function compiledPeers(worker: Worker, { written }: Trial): Record<string, Entrant> {
  const [node, ...others] = written.nodes;
  const isProduct = node.kind === "matmul" || node.kind === "transposedMatmul";
  if (others.length > 0 || !(isProduct || isDecomposition(node))) return {};
  const enter: Entrant = (name) => worker.ask("enter_compiled", name, describe(written, worker));
  return { MKL: enter, OpenBLAS: enter, "MKL compact": enter, Eigen: enter };
}

function pythonPeers(worker: Worker, { problem, written }: Trial): Record<string, Entrant> {
  const values = valuesOf(written);
  // On a lone decomposition they add nothing to the MKL that they call.
  const isLapack = written.nodes.length === 1 && isDecomposition(written.nodes[0]);
  if (isLapack || values.every(({ shape }) => count(shape) < LEAST_FOR_PYTHON)) return {};

  const arrays =
    (library: string, rewrites?: Vocabulary["rewrites"]): Entrant =>
    async (name) => {
      if (values.some(({ dtype }) => isPacked(dtype) || dtype === "hifloat8")) return false;
      if (library !== "NumPy" && values.some(({ strides }) => strides?.some((stride) => stride < 0))) return false;
      // NumPy multiplies integers and halves in scalar loops.
      const isSlow = written.nodes.some((node) => flopsOf(node) > 1e7 && !/float(32|64)/.test(node.inputs[0].dtype));
      if (library === "NumPy" && isSlow) return false;
      const kinds = [...VIEWS, ...(await worker.ask<string[]>("kinds_of", library))];
      const graph = translate(problem, written, { kinds, rewrites });
      return graph ? worker.ask("enter_arrays", name, library, describe(graph, worker)) : false;
    };

  async function onnx(name: string): Promise<boolean> {
    const { ONNX_KINDS, ONNX_TYPES, onnxModelOf, portName } = await import("../graph/onnx-model.ts");
    function describeModel(graph: Graph | undefined): unknown {
      const bytes = graph && onnxModelOf(graph, problem.ops);
      if (!bytes) return undefined;
      const ends = [...graph.given.filter(({ role }) => role === "input"), ...graph.results];
      const ports = ends.map((value) => ({ ...value, name: portName(value), type: ONNX_TYPES[value.dtype] }));
      const model = worker.share(bytes);
      return describe({ ...graph, nodes: [] }, worker, { ports, model }, [model]);
    }
    const graph = describeModel(translate(problem, written, { kinds: ONNX_KINDS }));
    const empty = () => describeModel(trace(new Problem(call("neg", f32(1)), problem.ops)));
    return graph ? worker.ask("enter_onnx", name, graph, empty()) : false;
  }

  const hasFusedForm = written.nodes.some(({ op, options }) => op.endsWith("quantize") && options.zeroPoints);
  return {
    NumPy: arrays("NumPy"),
    "NumPy matmul": arrays("NumPy", SUMS_BY_PRODUCT),
    PyTorch: arrays("PyTorch"),
    ...(hasFusedForm && { "PyTorch fused": arrays("PyTorch fused") }),
    "ONNX Runtime": onnx,
  };
}

function entrantsOf(worker: Worker, trial: Trial): Record<string, Entrant> {
  const { threads } = trial.problem.row;
  const ours = (count: number) => (name: string) =>
    worker.ask<boolean>("enter_laneops", name, describe(trial.written, worker), count);
  const entrants = {
    [OURS]: ours(1),
    [LIMIT]: (name: string) => worker.ask<boolean>("enter_limit", name, trial.bytesMoved),
  };
  if (threads) return { ...entrants, [THREADED]: ours(threads) };
  return trial.withPeers ? { ...entrants, ...compiledPeers(worker, trial), ...pythonPeers(worker, trial) } : entrants;
}

export async function measureNative(worker: Worker, trial: Trial): Promise<Measurement> {
  const runners: Runner[] = [];
  const faults: Record<string, string> = {};
  const overheads: Record<string, number> = {};
  await worker.beginRow();
  for (const [name, enter] of Object.entries(entrantsOf(worker, trial))) {
    try {
      if (!(await enter(name))) continue;
      const answer = name === LIMIT ? undefined : await worker.answer(name, trial.written.checked.dtype);
      if (answer) trial.check(answer.data);
      overheads[name] = await worker.ask("overhead", name);
      runners.push({ name, checkedSeconds: answer?.seconds, time: (calls) => worker.ask("time", name, calls) });
    } catch (error) {
      faults[name] = faultOf(error);
    }
  }
  const seconds = await race(runners);
  for (const [name, whole] of Object.entries(seconds)) {
    seconds[name] = Math.max(whole - overheads[name], LEAST_SHARE * whole);
  }
  return { seconds, faults };
}
