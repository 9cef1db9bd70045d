// jit fuses each operator into one WebAssembly kernel. int32 stands in for 8-bit integers.
import type { Array as JaxArray } from "@jax-js/jax";
import { type DType, isInteger, rangeOf } from "../../problems/dtypes.ts";
import { isLinalg, outputsOf, type Row, scaleShape, storedAs } from "../../problems/row.ts";
import { floatZeroPoints, fromLibrary, fromSteps, once, type Peer } from "../contender.ts";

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

const loadJax = once(() =>
  withoutWorker(async () => {
    const jax = await import("@jax-js/jax");
    await jax.init("wasm");
    jax.defaultDevice("wasm");
    return jax;
  }),
);

const isHeld = (dtype: DType): boolean => isInteger(dtype) || dtype === "float32" || dtype === "float64";

export const jaxJs: Peer = async (problem) => {
  const { row } = problem;
  const [{ dtype: to }] = outputsOf(row);
  // A dense copy would share storage.
  if (!isHeld(row.dtype) || !isHeld(to) || isLinalg(row) || (row.op === "copy" && !row.layout)) return undefined;
  const { jit, numpy: np } = await loadJax();
  const { shape, permutation } = storedAs(row);
  const parameters = problem.scales ? [problem.scales, floatZeroPoints(problem)] : [];
  const held = parameters.map((data) => np.array(data, { shape: scaleShape(row) }));
  const result = (isInteger(to) ? "int32" : to) as JaxArray["dtype"];
  const mean = (x: JaxArray) => np.mean(x.astype(result), 1);
  const operators: Partial<Record<Row["op"], (...operands: JaxArray[]) => JaxArray>> = {
    quantize: (x, scales, zeroPoints) => np.clip(np.round(x.div(scales).add(zeroPoints)), ...rangeOf(to)),
    dequantize: (x, scales, zeroPoints) => x.astype(np.float32).sub(zeroPoints).mul(scales),
    calibrate: (x) => np.max(np.abs(x), 1).astype(np.float32).div(127),
    sqrt: (x) => np.sqrt(x),
    expand: (x) => np.broadcastTo(x, row.size ?? []),
    globalAveragePool: mean,
    mean,
  };
  const operator = operators[row.op] ?? ((x: JaxArray) => x);
  const kernel = jit((x: JaxArray, ...rest: JaxArray[]) =>
    operator(permutation ? np.transpose(x, permutation) : x, ...rest).astype(result),
  );

  const contender = fromSteps<JaxArray, JaxArray>({
    load() {
      const data = isInteger(row.dtype) ? new Int32Array(problem.x) : problem.x;
      return np.array(data as Float32Array<ArrayBuffer>, { shape });
    },
    run: (x) => kernel(x.ref, ...held.map((tensor) => tensor.ref)),
    force: (y) => y.blockUntilReady(),
    read: (y) => [fromLibrary(y.ref.dataSync(), to)],
    free: (tensor) => tensor.dispose(),
    close() {
      for (const resource of [kernel, ...held]) resource.dispose();
    },
  });
  await withoutWorker(contender.call);
  return contender;
};
