// jit fuses each row into WebAssembly kernels. int32 stands in for smaller integers.
import type { Array as JaxArray } from "@jax-js/jax";
import { axesOf, axisOf, workOf } from "../../graph/graph.ts";
import { type DType, isInteger } from "../../problems/dtypes.ts";
import { type Entrant, fromLibrary, once } from "../contender.ts";
import { contenderOf, direct, type Library, type Operation } from "./library.ts";

/**
 * jax-js starts threads if a global Worker exists when it loads or compiles a kernel,
 * and other peers' Emscripten modules leak Node's Worker into that name.
 */
async function withoutWorker<T>(action: () => T): Promise<Awaited<T>> {
  const worker = Reflect.get(globalThis, "Worker");
  Reflect.set(globalThis, "Worker", undefined);
  try {
    return await action();
  } finally {
    Reflect.set(globalThis, "Worker", worker);
  }
}

const heldAs = (dtype: DType) => (isInteger(dtype) ? "int32" : dtype) as JaxArray["dtype"];

/** Its functions consume their arguments. */
function borrowing(operation: Operation<JaxArray>): Operation<JaxArray> {
  return (inputs, options, node) =>
    operation(
      inputs.map((x) => x.ref),
      options,
      node,
    );
}

async function loadJax(): Promise<Library<JaxArray>> {
  const { init, defaultDevice, jit, lax, nn, numpy: np } = await import("@jax-js/jax");
  await init("wasm");
  defaultDevice("wasm");

  const reduction =
    (reduce: (x: JaxArray, axes: number[], options: { keepdims?: boolean }) => JaxArray): Operation<JaxArray> =>
    ([x], options, { inputs, outputs }) =>
      reduce(x.astype(heldAs(outputs.out.dtype)), axesOf(inputs[0], options), { keepdims: options.keepDims });
  const operations: Library<JaxArray>["operations"] = {
    ...direct<JaxArray>(np, "abs sign floor ceil round reciprocal sqrt exp log sin cos tanh", { neg: "negative" }),
    ...direct<JaxArray>(np, "add maximum minimum equal less greater where matmul", {
      sub: "subtract",
      mul: "multiply",
      div: "trueDivide",
      pow: "power",
    }),
    ...direct<JaxArray>(nn, "relu sigmoid silu", { tanhGelu: "gelu" }),
    ...direct<JaxArray>(lax, "erf", {}),
    ...direct<JaxArray>(np.linalg, "cholesky", {}),
    solve([a, b], _, { inputs, outputs }) {
      const columns = b.ndim < a.ndim ? np.reshape(b, [...inputs[1].shape, 1]) : b;
      return np.reshape(np.linalg.solve(a, columns), outputs.out.shape);
    },
    clamp: ([x], _, { options: { min, max } }) => np.clip(x, Number(min?.data[0]), Number(max?.data[0])),
    cast: ([x], _, { outputs }) => x.astype(heldAs(outputs.out.dtype)),
    copy: ([x]) => x,
    expand: ([x], _, { outputs }) => np.broadcastTo(x, outputs.out.shape),
    reshape: ([x], _, { outputs }) => np.reshape(x, outputs.out.shape),
    transpose: ([x], _, node) => np.transpose(x, node.arguments[0] as number[]),
    slice: ([x], _, { outputs }) => x.slice(...outputs.out.shape.map((end): [number, number] => [0, end])),
    take: ([x, indices], _, node) => np.take(x, indices, axisOf(node)),
    concat: (list, _, node) => np.concatenate(list, axisOf(node)),
    sum: reduction(np.sum),
    mean: reduction(np.mean),
    max: reduction(np.max),
    min: reduction(np.min),
    argmax: ([x], { axis }) => np.argmax(x, axis as number),
    argmin: ([x], { axis }) => np.argmin(x, axis as number),
    softmax: ([x], _, node) => nn.softmax(x, axisOf(node)),
    topk: ([x], _, node) => lax.topK(x, Number(node.arguments[0]), axisOf(node)),
  };
  return {
    operations: Object.fromEntries(Object.entries(operations).map(([kind, operation]) => [kind, borrowing(operation)])),
    holds: (dtype) => /^(float32|float64|bool|u?int(8|16)|int32)$/.test(dtype),
    load({ data, dtype, shape }) {
      const held = dtype.startsWith("float") ? data : new Int32Array(data as Int32Array);
      return np.array(held as Float32Array<ArrayBuffer>, { shape, dtype: heldAs(dtype) });
    },
    read: (tensor, value) => fromLibrary(tensor.ref.dataSync(), value),
    free: (tensor) => tensor.dispose(),
    wrap(program) {
      const kernel = jit((...given: JaxArray[]) => program(given));
      return Object.assign((given: JaxArray[]) => kernel(...given.map((x) => x.ref)), {
        dispose: () => kernel.dispose(),
      });
    },
    force: (tensor) => tensor.blockUntilReady(),
  };
}

const loadLibrary = once(() => withoutWorker(loadJax));

export const jaxJs: Entrant = async (problem, written) => {
  // A dense copy would share storage, and its slices have no step.
  const isAlias = written.nodes.length === 1 && workOf(written)[0].op === "copy";
  if (isAlias || written.nodes.some(({ options }) => options.step)) return undefined;
  const library = await loadLibrary();
  // Its solve fails under jit.
  const wrap = written.nodes.some(({ op }) => op === "solve") ? undefined : library.wrap;
  const contender = contenderOf(problem, written, { ...library, wrap });
  await withoutWorker(() => contender?.call());
  return contender;
};
