// Each row is one graph, with its weights inside. Other tensors live on the JavaScript side, so even `plan` copies into
// and out of WebAssembly memory.
import type { Tensor } from "onnxruntime-web";
import { ONNX_KINDS, onnxModelOf, portName } from "../../graph/onnx-model.ts";
import { translate } from "../../graph/trace.ts";
import { type Entrant, fromLibrary, once } from "../contender.ts";

const loadRuntime = once(async () => {
  const ort = await import("onnxruntime-web");
  ort.env.wasm.numThreads = 1;
  ort.env.logLevel = "fatal";
  return ort;
});

export const onnxRuntime: Entrant = async (problem, written) => {
  const graph = translate(problem, written, { kinds: ONNX_KINDS });
  const inputs = graph?.given.filter(({ role }) => role === "input") ?? [];
  const hasTypes = [...inputs, ...written.results].every(({ dtype }) => !/bfloat16|float8/.test(dtype));
  const model = graph && hasTypes && onnxModelOf(graph, problem.ops);
  if (!model) return undefined;
  const ort = await loadRuntime();
  const session = await ort.InferenceSession.create(model, { executionProviders: ["wasm"], logSeverityLevel: 4 });
  const load = () =>
    Object.fromEntries(
      inputs.map((x) => [portName(x), new ort.Tensor(x.dtype as Tensor.Type, x.data as Tensor.DataType, x.shape)]),
    );
  const resident = load();
  const call = () => session.run(load());
  return {
    plan: () => session.run(resident),
    call,
    answer: async () => fromLibrary((await call())[portName(graph.checked)].data, graph.checked),
    dispose: () => session.release(),
  };
};
