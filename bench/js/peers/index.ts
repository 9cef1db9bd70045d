// The JavaScript peers, each on one thread and used as an expert would use it.
import { PLAIN_LOOP } from "../../report/results.ts";
import type { Peer } from "../contender.ts";
import { jaxJs } from "./jax-js.ts";
import { eigen, mathJs, mlMatrix } from "./matrix-libraries.ts";
import { numpyTs, numpyTsTuned } from "./numpy-ts.ts";
import { onnxRuntime } from "./onnx-runtime.ts";
import { plainLoop } from "./plain-loop.ts";
import { tensorFlow } from "./tensorflow.ts";

export const PEERS: Record<string, Peer> = {
  [PLAIN_LOOP]: plainLoop,
  "ONNX Runtime Web": onnxRuntime,
  "TensorFlow.js": tensorFlow,
  "numpy-ts": numpyTs,
  "numpy-ts tuned": numpyTsTuned,
  "jax-js": jaxJs,
  "ml-matrix": mlMatrix,
  eigen,
  mathjs: mathJs,
};
