// Its tensors live on the JavaScript side, so even `plan` copies into and out of WebAssembly memory.
import type { Tensor } from "onnxruntime-web";
import type { DType } from "../../problems/dtypes.ts";
import { onnxModelOf } from "../../problems/onnx-model.ts";
import { outputsOf } from "../../problems/row.ts";
import { fromLibrary, once, type Peer } from "../contender.ts";

const loadRuntime = once(async () => {
  const ort = await import("onnxruntime-web");
  ort.env.wasm.numThreads = 1;
  ort.env.logLevel = "fatal";
  return ort;
});

const hasTensorType = (dtype: DType): boolean => dtype !== "bfloat16" && !dtype.includes("float8");

export const onnxRuntime: Peer = async (problem) => {
  const { row } = problem;
  const [{ dtype: to }] = outputsOf(row);
  const model = [row.dtype, to].every(hasTensorType) && onnxModelOf(row, problem);
  if (!model) return undefined;
  const ort = await loadRuntime();
  const session = await ort.InferenceSession.create(model.bytes, { executionProviders: ["wasm"], logSeverityLevel: 4 });
  const load = () => ({ x: new ort.Tensor(row.dtype as Tensor.Type, problem.x as Tensor.DataType, model.x.shape) });
  const resident = load();
  return {
    plan: () => session.run(resident),
    call: async () => [fromLibrary((await session.run(load())).y.data, to)],
    dispose: () => session.release(),
  };
};
