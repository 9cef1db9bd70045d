import type { NDArray, DType as NumpyDType } from "numpy-ts";
import { type Data, type DType, isComplex, type NumberData, rangeOf } from "../../problems/dtypes.ts";
import {
  count,
  isLinalg,
  matricesOf,
  outputsOf,
  type Row,
  reducedAxes,
  scaleShape,
  storedAs,
} from "../../problems/row.ts";
import {
  type Contender,
  floatZeroPoints,
  fromLibrary,
  fromSteps,
  isAffordable,
  once,
  type Peer,
  type PeerProblem,
  toLibrary,
} from "../contender.ts";

const loadNumpy = once(async () => {
  const np = await import("numpy-ts");
  // Past the default of 256 MiB it falls back to JavaScript loops.
  np.configureWasm({ maxMemory: 2 ** 30 });
  return np;
});
type Numpy = Awaited<ReturnType<typeof loadNumpy>>;
type Step = (x: NDArray) => NDArray;

const isHeld = (dtype: DType): boolean => dtype !== "bfloat16" && !dtype.includes("float8");

function upload(np: Numpy, data: NumberData, shape: number[], dtype: DType): NDArray {
  const tensor = np.empty(shape, dtype as NumpyDType);
  (tensor.data as NumberData).set(toLibrary(data, dtype));
  return tensor;
}

function disposeAll(tensors: NDArray[]): void {
  for (const tensor of tensors) tensor.dispose();
}

/** Runs `steps` one after another, and frees what passes between them. */
function pipeline(np: Numpy, { row, x }: PeerProblem, steps: Step[], held: NDArray[] = []): Contender {
  const { shape } = storedAs(row);
  const [{ dtype }] = outputsOf(row);
  return fromSteps<NDArray, NDArray>({
    load: () => upload(np, x, shape, row.dtype),
    run: (input) =>
      steps.reduce((tensor, step) => {
        const next = step(tensor);
        if (tensor !== input) tensor.dispose();
        return next;
      }, input),
    read: (y) => [fromLibrary(y.data.slice(), dtype)],
    free: (tensor) => tensor.dispose(),
    close: () => disposeAll(held),
  });
}

async function elementwise(problem: PeerProblem): Promise<Contender> {
  const np = await loadNumpy();
  const { row } = problem;
  const [{ dtype: to }] = outputsOf(row);
  const { permutation } = storedAs(row);
  const parameters = problem.scales ? [problem.scales, floatZeroPoints(problem)] : [];
  const held = row.axis === undefined ? [] : parameters.map((data) => upload(np, data, scaleShape(row), "float32"));
  const [scales, zeroPoints] = held.length > 0 ? held : parameters.map((data) => data[0]);
  const cast = (from: DType, dtype: DType): Step[] => (from === dtype ? [] : [(x) => x.astype(dtype as NumpyDType)]);
  const copy: Step = (x) => x.copy();
  const mean: Step[] = [...cast(row.dtype, to), (x) => np.mean(x, 1) as NDArray];
  const steps: Partial<Record<Row["op"], Step[]>> = {
    quantize: [
      ...cast(row.dtype, "float32"),
      (x) => np.divide(x, scales),
      (x) => np.add(x, zeroPoints),
      (x) => np.rint(x),
      (x) => np.clip(x, ...rangeOf(to)),
      ...cast("float32", to),
    ],
    dequantize: [
      ...cast(row.dtype, "float32"),
      (x) => np.subtract(x, zeroPoints),
      (x) => np.multiply(x, scales),
      ...cast("float32", to),
    ],
    calibrate: [
      (x) => np.absolute(x),
      (x) => np.max(x, 1) as NDArray,
      ...cast(row.dtype, to),
      (x) => np.divide(x, 127),
    ],
    sqrt: [(x) => np.sqrt(x)],
    cast: cast(row.dtype, to),
    copy: permutation ? [] : [copy],
    expand: [(x) => np.broadcast_to(x, row.size ?? []), copy],
    globalAveragePool: mean,
    mean,
  };
  // Its WebAssembly kernels take only dense operands.
  const transpose: Step[] = permutation ? [(x) => np.transpose(x, permutation), copy] : [];
  return pipeline(np, problem, [...transpose, ...(steps[row.op] ?? [])], held);
}

async function linalg({ row, x, b }: PeerProblem): Promise<Contender | undefined> {
  const { batch, m, n, k } = matricesOf(row);
  // Its lstsq takes one matrix, and forms both square factors of the SVD. Its QR drops imaginary parts.
  const canSolve = batch === 1 && Math.max(m, n) ** 2 * k <= 4e6;
  if (isComplex(row.dtype) || !isAffordable(row) || (b && !canSolve)) return undefined;
  const np = await loadNumpy();
  const operands = b ? [x, b] : [x];
  return fromSteps<NDArray[], NDArray[]>({
    load: () => operands.map((data, i) => upload(np, data, i ? row.shape.slice(0, -1) : row.shape, row.dtype)),
    run([a, target]) {
      if (target) {
        const fit = np.linalg.lstsq(a, target);
        return [fit.x, fit.s] as NDArray[];
      }
      const factors = np.linalg.qr(a) as { q: NDArray; r: NDArray };
      return [factors.q, factors.r];
    },
    read: (outputs) => outputs.map((tensor) => tensor.data.slice() as Data),
    free: disposeAll,
  });
}

export const numpyTs: Peer = async (problem) => {
  if (!isHeld(problem.row.dtype) || !isHeld(problem.row.to ?? problem.row.dtype)) return undefined;
  return isLinalg(problem.row) ? linalg(problem) : elementwise(problem);
};

/** Expands by tile or repeat, and averages by a matrix product: these reach its WebAssembly kernels. */
export const numpyTsTuned: Peer = async (problem) => {
  const { row } = problem;
  if (!isHeld(row.dtype) || row.to) return undefined;
  if (row.size) {
    const np = await loadNumpy();
    const repeats = row.size.map((extent, axis) => extent / row.shape[axis]);
    const times = count(repeats);
    return pipeline(np, problem, [times === repeats.at(-1) ? (x) => np.repeat(x, times) : (x) => np.tile(x, repeats)]);
  }
  if (!reducedAxes(row) || row.op === "calibrate") return undefined;
  const np = await loadNumpy();
  const [, length, inner] = storedAs(row).shape;
  const weights = np.full([length], 1 / length, row.dtype as NumpyDType);
  return pipeline(np, problem, [(x) => (inner ? np.matmul(weights, x) : np.matmul(x, weights)) as NDArray], [weights]);
};
