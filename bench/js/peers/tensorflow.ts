// TensorFlow.js on its WebAssembly backend. It has only float32 and int32, which stands in for 8-bit integers.
import type { Tensor } from "@tensorflow/tfjs-core";
import { type DType, isInteger, rangeOf } from "../../problems/dtypes.ts";
import { count, matricesOf, outputsOf, type Row, scaleShape, storedAs } from "../../problems/row.ts";
import { floatZeroPoints, fromLibrary, fromSteps, once, type Peer } from "../contender.ts";

const loadTensorFlow = once(async () => {
  const tf = await import("@tensorflow/tfjs-core");
  await import("@tensorflow/tfjs-backend-wasm");
  tf.enableProdMode();
  tf.env().set("WASM_HAS_MULTITHREAD_SUPPORT", false);
  await tf.setBackend("wasm");
  return tf;
});

const isHeld = (dtype: DType): boolean => dtype === "float32" || isInteger(dtype);

function canDo(row: Row): boolean {
  if (!isHeld(row.dtype) || !isHeld(row.to ?? row.dtype) || row.op === "lstsq") return false;
  // Its clone shares storage.
  if (row.op === "copy") return row.layout !== undefined;
  // It broadcasts an element at a time, which takes seconds on a large tensor.
  if (row.size) return count(row.size) <= 1e6;
  if (row.op !== "qr") return true;
  // It runs a dozen kernels a column, one of them m x m.
  const { batch, m, n } = matricesOf(row);
  return batch * n <= 3000 && batch * m * m * n <= 3e7;
}

export const tensorFlow: Peer = async (problem) => {
  const { row } = problem;
  if (!canDo(row)) return undefined;
  const tf = await loadTensorFlow();
  const [{ dtype: to }] = outputsOf(row);
  const { shape, permutation } = storedAs(row);
  const held = problem.scales
    ? [problem.scales, floatZeroPoints(problem)].map((data) => tf.tensor(data, scaleShape(row)))
    : [];
  const [scales, zeroPoints] = held;
  const [least, most] = rangeOf(to);
  const mean = (x: Tensor) => tf.mean(x, 1);
  const operator: (x: Tensor) => Tensor | Tensor[] = {
    quantize: (x: Tensor) =>
      tf.cast(tf.clipByValue(tf.round(tf.add(tf.div(x, scales), zeroPoints)), least, most), "int32"),
    dequantize: (x: Tensor) => tf.mul(tf.sub(x, zeroPoints), scales),
    calibrate: (x: Tensor) => tf.div(tf.max(tf.abs(x), 1), 127),
    sqrt: tf.sqrt,
    cast: (x: Tensor) => tf.cast(x, isInteger(to) ? "int32" : "float32"),
    copy: (x: Tensor) => x,
    expand: (x: Tensor) => tf.broadcastTo(x, row.size ?? []),
    globalAveragePool: mean,
    mean,
    qr: (x: Tensor) => tf.linalg.qr(x),
  }[row.op as Exclude<Row["op"], "lstsq">];
  const needsScope = permutation || ["quantize", "dequantize", "calibrate", "qr"].includes(row.op);

  return fromSteps<Tensor, Tensor | Tensor[]>({
    load: () => tf.tensor(isInteger(row.dtype) ? new Int32Array(problem.x) : (problem.x as Float32Array), shape),
    run: needsScope ? (x) => tf.tidy(() => operator(permutation ? tf.transpose(x, permutation) : x)) : operator,
    read: (y) => (Array.isArray(y) ? y : [y]).map((tensor) => fromLibrary(tensor.dataSync(), to)),
    free: tf.dispose,
    close: () => tf.dispose(held),
  });
};
