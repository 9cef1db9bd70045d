import type { NDArray, DType as NumpyDType } from "numpy-ts";
import { SUMS_BY_PRODUCT } from "../../graph/composites.ts";
import { matricesOf } from "../../graph/cost.ts";
import { axesOf, axisOf, type Node } from "../../graph/graph.ts";
import { isComplex, isInteger, isPacked } from "../../problems/dtypes.ts";
import { count } from "../../problems/tensor.ts";
import { type Entrant, fromLibrary, once, toLibrary } from "../contender.ts";
import { contenderOf, direct, type Library, type Operation } from "./library.ts";

const loadLibrary = once(async (): Promise<Library<NDArray>> => {
  const np = await import("numpy-ts");
  // Past the default of 256 MiB it falls back to JavaScript loops.
  np.configureWasm({ maxMemory: 2 ** 30 });

  /** A reduction of every axis gives a number. */
  const boxed = (result: unknown, { outputs: { out } }: Node) =>
    result instanceof Object ? (result as NDArray) : np.full(out.shape, Number(result), out.dtype as NumpyDType);
  const reduction =
    (reduce: (x: NDArray, axes?: number | number[], keepDims?: boolean) => unknown): Operation<NDArray> =>
    ([x], options, node) => {
      const axes = axesOf(node.inputs[0], options);
      const spelled = axes.length === x.ndim ? undefined : axes.length === 1 ? axes[0] : axes;
      return boxed(reduce(x, spelled, options.keepDims), node);
    };
  /** Its kernels take a constant as a number. */
  const binary =
    (apply: (a: NDArray, b: NDArray | number) => NDArray): Operation<NDArray> =>
    ([a, b], _, { inputs: [, second] }) =>
      apply(a, second.role === "constant" && second.shape.length === 0 ? Number(toLibrary(second)[0]) : b);
  const parts = (result: unknown, ...keys: string[]) => keys.map((key) => (result as Record<string, NDArray>)[key]);

  return {
    operations: {
      ...direct<NDArray>(np, "abs sign floor ceil reciprocal sqrt exp log sin cos tanh", {
        neg: "negative",
        round: "rint",
      }),
      ...direct<NDArray>(np, "where matmul", {}),
      ...direct<NDArray>(np.linalg, "solve cholesky", {}),
      add: binary(np.add),
      sub: binary(np.subtract),
      mul: binary(np.multiply),
      div: binary(np.divide),
      pow: binary(np.power),
      maximum: binary(np.maximum),
      minimum: binary(np.minimum),
      equal: binary(np.equal),
      less: binary(np.less),
      greater: binary(np.greater),
      clamp: ([x], _, { options: { min, max } }) => np.clip(x, Number(min?.data[0]), Number(max?.data[0])),
      cast: ([x], _, { outputs }) => x.astype(outputs.out.dtype as NumpyDType),
      copy: ([x], _, { inputs }) => (inputs[0].strides ? x.reshape(...x.shape) : x.copy()),
      reshape: ([x], _, { outputs }) => np.reshape(x, outputs.out.shape),
      // Its WebAssembly kernels take only dense operands, and its broadcast_to reaches none of them.
      transpose: ([x], _, node) => np.ascontiguousarray(np.transpose(x, node.arguments[0] as number[])),
      expand([x], _, { outputs }) {
        const repeats = outputs.out.shape.map((extent, axis) => extent / x.shape[axis]);
        return count(repeats) === repeats.at(-1) ? np.repeat(x, count(repeats)) : np.tile(x, repeats);
      },
      take: ([x], _, node) => np.take(x, [...(node.inputs[1].data as Int32Array)], axisOf(node)),
      concat: (list, _, node) => np.concatenate(list, axisOf(node)),
      sum: reduction(np.sum),
      mean: reduction(np.mean),
      max: reduction(np.max),
      min: reduction(np.min),
      argmax: ([x], { axis }, node) => boxed(np.argmax(x, axis as number), node),
      argmin: ([x], { axis }, node) => boxed(np.argmin(x, axis as number), node),
      qr: ([a]) => parts(np.linalg.qr(a), "q", "r"),
      lstsq: ([a, b]) => parts(np.linalg.lstsq(a, b), "x"),
      eigh: ([a], { mode }) => (mode ? np.linalg.eigvalsh(a) : parts(np.linalg.eigh(a), "w", "v")),
      svd: ([a], { mode }) => (mode ? np.linalg.svdvals(a) : parts(np.linalg.svd(a, false), "u", "s", "vt")),
    },
    holds: (dtype) => dtype !== "bfloat16" && !dtype.includes("float8") && !isPacked(dtype),
    load(value) {
      const tensor = np.empty(value.shape, value.dtype as NumpyDType);
      (tensor.data as Float32Array).set(toLibrary(value) as Float32Array);
      return tensor;
    },
    read: (tensor, value) => fromLibrary(tensor.data.slice(), value),
    free: (tensor) => tensor.dispose(),
  };
});

/** Its lstsq takes one matrix, and forms both square factors of the SVD. Its QR drops imaginary parts. */
function canDo(node: Node): boolean {
  const { batch, m, n, k } = matricesOf(node);
  if (node.op === "lstsq") return batch === 1 && Math.max(m, n) ** 2 * k <= 4e6;
  if (node.op === "solve") return batch === 1;
  // Its products of bytes wrap.
  if (node.op === "matmul") return !isInteger(node.inputs[0].dtype);
  // Its eigh and svd use Jacobi's method, which takes seconds at these sizes.
  if (node.op === "eigh" || node.op === "svd") return Math.max(m, n) <= (node.op === "svd" ? 420 : 100);
  return node.op !== "qr" || (!isComplex(node.inputs[0].dtype) && !node.options.mode);
}

export const numpyTs: Entrant = async (problem, written) =>
  written.nodes.every(canDo) ? contenderOf(problem, written, await loadLibrary()) : undefined;

export const numpyTsByProduct: Entrant = async (problem, written) =>
  written.nodes.every(canDo)
    ? contenderOf(problem, written, { ...(await loadLibrary()), rewrites: SUMS_BY_PRODUCT })
    : undefined;
