// TensorFlow.js on its WebAssembly backend. It has only float32 and int32, which stands in for smaller integers.
import type { Tensor } from "@tensorflow/tfjs-core";
import { matricesOf } from "../../graph/cost.ts";
import { axesOf, axisOf, type Graph, type Node, workOf } from "../../graph/graph.ts";
import { type DType, isPacked } from "../../problems/dtypes.ts";
import { count } from "../../problems/tensor.ts";
import { type Entrant, fromLibrary, once } from "../contender.ts";
import { contenderOf, direct, type Library, type Operation } from "./library.ts";

const heldAs = (dtype: DType) => (dtype === "float32" || dtype === "bool" ? dtype : "int32");

const loadLibrary = once(async (): Promise<Library<Tensor>> => {
  const tf = await import("@tensorflow/tfjs-core");
  await import("@tensorflow/tfjs-backend-wasm");
  tf.enableProdMode();
  tf.env().set("WASM_HAS_MULTITHREAD_SUPPORT", false);
  await tf.setBackend("wasm");

  const reduction =
    (reduce: (x: Tensor, axes: number[], keepDims?: boolean) => Tensor): Operation<Tensor> =>
    ([x], options, node) =>
      reduce(x, axesOf(node.inputs[0], options), options.keepDims);
  const search =
    (find: (x: Tensor, axis: number) => Tensor): Operation<Tensor> =>
    ([x], { axis }) =>
      axis === undefined ? find(tf.reshape(x, [-1]), 0) : find(x, Number(axis));
  const product: Operation<Tensor> = ([a, b], { transposeB }) =>
    tf.matMul(a.rank > 1 ? a : tf.reshape(a, [1, -1]), b.rank > 1 ? b : tf.reshape(b, [-1, 1]), false, transposeB);
  const shaped =
    (operation: Operation<Tensor>): Operation<Tensor> =>
    (inputs, options, node) =>
      tf.reshape(operation(inputs, options, node) as Tensor, node.outputs.out.shape);

  return {
    operations: {
      ...direct<Tensor>(
        tf,
        "abs neg sign floor ceil round relu reciprocal sqrt rsqrt exp log sin cos tanh sigmoid erf",
        {},
      ),
      ...direct<Tensor>(tf, "add sub mul div pow maximum minimum equal less greater where", {}),
      clamp: ([x], _, { options: { min, max } }) => tf.clipByValue(x, Number(min?.data[0]), Number(max?.data[0])),
      cast: ([x], _, { outputs }) => tf.cast(x, heldAs(outputs.out.dtype)),
      copy: ([x]) => tf.clone(x),
      expand: ([x], _, { outputs }) => tf.broadcastTo(x, outputs.out.shape),
      reshape: ([x], _, { outputs }) => tf.reshape(x, outputs.out.shape),
      transpose: ([x], _, node) => tf.transpose(x, node.arguments[0] as number[]),
      take: ([x, indices], _, node) => tf.gather(x, indices, axisOf(node)),
      concat: (list, _, node) => tf.concat(list, axisOf(node)),
      sum: reduction(tf.sum),
      mean: reduction(tf.mean),
      max: reduction(tf.max),
      min: reduction(tf.min),
      argmax: search(tf.argMax),
      argmin: search(tf.argMin),
      softmax: ([x], _, node) => tf.softmax(x, axisOf(node)),
      topk: ([x], _, node) => Object.values(tf.topk(x, Number(node.arguments[0]))),
      matmul: shaped(product),
      transposedMatmul: shaped(product),
      qr: ([x]) => tf.linalg.qr(x),
    },
    holds: (dtype) => !isPacked(dtype) && /^(float32|bool|u?int(8|16)|int32)$/.test(dtype),
    load: ({ data, dtype, shape }) =>
      tf.tensor(
        heldAs(dtype) === "int32" ? new Int32Array(data as Int32Array) : (data as Float32Array),
        shape,
        heldAs(dtype),
      ),
    read: (tensor, value) => fromLibrary(tensor.dataSync(), value),
    free: (tensor) => tensor.dispose(),
    wrap: (program) => (given) => tf.tidy(() => program(given)),
  };
});

function canDo(node: Node, { nodes }: Graph): boolean {
  const { op, inputs, outputs } = node;
  // Its clone shares storage.
  if (op === "copy") return nodes.length > 1;
  // It broadcasts an element at a time, which takes seconds on a large tensor.
  if (op === "expand") return count(outputs.out.shape) <= 1e6;
  if (op === "softmax") return axisOf(node) === inputs[0].shape.length - 1;
  if (op === "matmul") return inputs[0].dtype === "float32";
  // Its QR runs a dozen kernels a column, one of them m x m.
  const { batch, m, n } = matricesOf(node);
  return op !== "qr" || (batch * n <= 300 && batch * m * m * n <= 2e6);
}

export const tensorFlow: Entrant = async (problem, written) =>
  workOf(written).every((node) => canDo(node, written))
    ? contenderOf(problem, written, await loadLibrary())
    : undefined;
