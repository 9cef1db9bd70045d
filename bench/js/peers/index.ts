// The JavaScript peers, each on one thread and used as an expert would use it.
import { PLAIN_LOOP } from "../../report/results.ts";
import type { Entrant } from "../contender.ts";
import { plainLoop } from "../loops/plain-loop.ts";
import { jaxJs } from "./jax-js.ts";
import { eigen, mlMatrix } from "./matrix-libraries.ts";
import { numpyTs, numpyTsByProduct } from "./numpy-ts.ts";
import { onnxRuntime } from "./onnx-runtime.ts";
import { tensorFlow } from "./tensorflow.ts";

export const PEERS: Record<string, Entrant> = {
  [PLAIN_LOOP]: plainLoop,
  "ONNX Runtime Web": onnxRuntime,
  "TensorFlow.js": tensorFlow,
  "numpy-ts": numpyTs,
  "numpy-ts matmul": numpyTsByProduct,
  "jax-js": jaxJs,
  "ml-matrix": mlMatrix,
  eigen,
};
