// The events of the race. Each contestant gets its input in its own form, made before the clock starts.
import type { Input, Ops, Plan, Resident, Tensor } from "laneops";
import { Matrix, QrDecomposition, SingularValueDecomposition, solve } from "ml-matrix";
import { noise } from "../../tensors/samples.ts";
import { count } from "../../tensors/shape.ts";
import type { Contestant, EventName } from "./names.ts";
import * as plain from "./plain-loops.ts";

export interface Entry {
  run(): unknown;
  /** Runs once, and gives the numbers to compare with the others'. */
  answer(): ArrayLike<number>;
}

export interface Event {
  entries: Partial<Record<Contestant, Entry>>;
  /** The resident tensors and plans, to dispose of afterwards. */
  held: { dispose(): void }[];
}

function entry<Result>(run: () => Result, read: (result: Result) => ArrayLike<number>): Entry {
  return { run, answer: () => read(run()) };
}

const itself = <Value>(value: Value): Value => value;
const toMatrix = (data: Float32Array | Float64Array, columns: number): Matrix =>
  Matrix.from1DArray(data.length / columns, columns, data);

/** Enters laneops twice, as a plain call and as a plan. `output` names the result to compare, if there are several. */
function withLaneops(
  ops: Ops,
  operator: keyof Ops["plan"],
  inputs: Tensor[],
  rivals: Event["entries"],
  { options, output }: { options?: object; output?: string } = {},
): Event {
  type Operator<Result> = (...args: (Input | object | undefined)[]) => Result;
  const pick = <Result>(result: unknown): Result =>
    output ? (result as Record<string, Result>)[output] : (result as Result);
  const residents = inputs.map((input) => ops.upload(input));
  const plan = (ops.plan[operator] as Operator<Plan<unknown>>)(...residents, options);
  const call = ops[operator] as Operator<unknown>;
  const entries = {
    "laneops, plan": entry(
      () => plan.run(),
      (out) => pick<Resident<"float64">>(out).read().data,
    ),
    "laneops, plain call": entry(
      () => call(...inputs, options),
      (out) => pick<Tensor<"float64">>(out).data,
    ),
    ...rivals,
  };
  return { entries, held: [plan, ...residents] };
}

function qrEvent(ops: Ops, batch: number, n: number): Event {
  const a = noise([batch, n, n]);
  const arrays = Array.from({ length: batch }, (_, i) => a.data.subarray(i * n * n, (i + 1) * n * n));
  const matrices = arrays.map((array) => toMatrix(array, n));
  const factorise = (matrix: Matrix): { q: Matrix; r: Matrix } => {
    const { orthogonalMatrix: q, upperTriangularMatrix: r } = new QrDecomposition(matrix);
    return { q, r };
  };
  // Unlike LAPACK, ml-matrix reflects the last column too, which flips the sign of R's last entry.
  const withLapackSigns = (r: Matrix): number[] => r.mulRow(n - 1, -1).to1DArray();
  const rivals = {
    "plain loop": entry(plain.qr(a.data, n), ({ r }) => r),
    "ml-matrix": entry(
      () => matrices.map(factorise),
      (all) => all.flatMap(({ r }) => withLapackSigns(r)),
    ),
  };
  return withLaneops(ops, "qr", [a], rivals, { output: "r" });
}

function magnitudes(shape: number[]): Tensor<"float32"> {
  return { data: Float32Array.from(noise([count(shape)]).data, Math.abs), shape, dtype: "float32" };
}

/** The ten largest dot products, in float32 for everyone. */
function searchEvent(ops: Ops): Event {
  const [k, options] = [10, { transposeB: true }];
  const [query, vectors] = [noise([128], 2), noise([20_000, 128])].map((x) => ops.cast(x, "float32"));
  const residents = [ops.upload(query), ops.upload(vectors)];
  const score = ops.plan.matmul(residents[0], residents[1], options);
  const select = ops.plan.topk(score.out, k);
  const entries = {
    "laneops, plan": entry(
      () => score.run() && select.run(),
      ({ indices }) => indices.read().data,
    ),
    "laneops, plain call": entry(
      () => ops.topk(ops.matmul(query, vectors, options), k),
      ({ indices }) => indices.data,
    ),
    "plain loop": entry(plain.search(query.data, vectors.data, k), itself),
  };
  return { entries, held: [select, score, ...residents] };
}

export const EVENTS: Record<EventName, (ops: Ops) => Event> = {
  "Matmul of 256 × 256 matrices"(ops) {
    const [a, b] = [noise([256, 256]), noise([256, 256], 2)];
    const [left, right] = [toMatrix(a.data, 256), toMatrix(b.data, 256)];
    return withLaneops(ops, "matmul", [a, b], {
      "plain loop": entry(plain.matmul(a.data, b.data, 256), itself),
      "ml-matrix": entry(
        () => left.mmul(right),
        (product) => product.to1DArray(),
      ),
    });
  },
  "Search 20,000 vectors of 128": searchEvent,
  "SVD of a 128 × 128 matrix"(ops) {
    const a = noise([128, 128]);
    const matrix = toMatrix(a.data, 128);
    const rival = entry(
      () => new SingularValueDecomposition(matrix),
      ({ diagonal }) => diagonal,
    );
    return withLaneops(ops, "svd", [a], { "ml-matrix": rival }, { output: "s" });
  },
  "QR of a 256 × 256 matrix": (ops) => qrEvent(ops, 1, 256),
  "QR of 10,000 matrices, 4 × 4": (ops) => qrEvent(ops, 10_000, 4),
  "Least squares, 2000 × 50"(ops) {
    const [a, b] = [noise([2000, 50]), noise([2000], 2)];
    const [left, right] = [toMatrix(a.data, 50), toMatrix(b.data, 1)];
    return withLaneops(
      ops,
      "lstsq",
      [a, b],
      {
        "ml-matrix": entry(
          () => solve(left, right),
          (x) => x.to1DArray(),
        ),
      },
      { output: "x" },
    );
  },
  "Quantize 512 × 512 to int8"(ops) {
    const [x, scales] = [ops.cast(noise([512, 512]), "float32"), Math.fround(0.03)];
    return withLaneops(
      ops,
      "quantize",
      [x],
      { "plain loop": entry(plain.quantize(x.data, scales), itself) },
      { options: { scales } },
    );
  },
  "Pool [1, 2048, 7, 7]"(ops) {
    const x = magnitudes([1, 2048, 7, 7]);
    const matrix = toMatrix(x.data, 49);
    return withLaneops(ops, "globalAveragePool", [x], {
      "plain loop": entry(plain.rowMeans(x.data, 49), itself),
      "ml-matrix": entry(() => matrix.mean("row"), itself),
    });
  },
  "Sqrt of 512 × 512"(ops) {
    const x = magnitudes([512, 512]);
    const matrix = toMatrix(x.data, 512);
    return withLaneops(ops, "sqrt", [x], {
      "plain loop": entry(plain.sqrt(x.data), itself),
      "ml-matrix": entry(
        () => Matrix.sqrt(matrix),
        (roots) => roots.to1DArray(),
      ),
    });
  },
};
