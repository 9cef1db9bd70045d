// Libraries that factor one matrix at a time, in doubles whatever the dtype.
import { isComplex, type NumberData, partsOf, STORAGE } from "../../problems/dtypes.ts";
import { count, isLinalg, matricesOf, outputsOf } from "../../problems/row.ts";
import { type Contender, fromSteps, isAffordable, type Peer, type PeerProblem } from "../contender.ts";

type Entry = number | { re: number; im: number };

interface MatrixLibrary<Matrix> {
  make(entries: NumberData, rows: number, columns: number): Matrix;
  /** Q and R, or the solution for `b`. */
  factor(a: Matrix, b?: Matrix): Matrix[];
  get(matrix: Matrix, row: number, column: number): Entry;
  drop?(matrix: Matrix): void;
}

function batched<Matrix>({ row, x, b }: PeerProblem, { make, factor, get, drop }: MatrixLibrary<Matrix>): Contender {
  const { batch, m, n } = matricesOf(row);
  const parts = partsOf(row.dtype);
  const outputs = outputsOf(row);
  const member = (data: NumberData, index: number, columns: number) =>
    make(data.subarray(index * m * columns * parts, (index + 1) * m * columns * parts), m, columns);

  function gather(results: Matrix[][], which: number): NumberData {
    const { shape, dtype } = outputs[which];
    const [rows, columns = 1] = shape.slice(row.shape.length - 2);
    const data = new STORAGE[dtype](count(shape) * parts) as NumberData;
    let at = 0;
    for (const result of results) {
      for (let i = 0; i < rows; i++) {
        for (let j = 0; j < columns; j++, at += parts) {
          const entry = get(result[which], i, j);
          if (typeof entry === "number") data[at] = entry;
          else data.set([entry.re, entry.im], at);
        }
      }
    }
    return data;
  }

  return fromSteps<Matrix[][], Matrix[][]>({
    load: () => Array.from({ length: batch }, (_, i) => (b ? [member(x, i, n), member(b, i, 1)] : [member(x, i, n)])),
    run: (problems) => problems.map((operands) => factor(operands[0], operands[1])),
    read: (results) => outputs.map((_, which) => gather(results, which)),
    free: (matrices) => drop && matrices.flat().forEach(drop as (matrix: unknown) => void),
  });
}

export const mlMatrix: Peer = async (problem) => {
  const { row } = problem;
  if (!isLinalg(row) || isComplex(row.dtype) || !isAffordable(row)) return undefined;
  const { m, n } = matricesOf(row);
  // Its QR, on which `solve` rests, takes no wide matrices.
  if (m < n && row.op === "qr") return undefined;
  const { Matrix, pseudoInverse, QrDecomposition, solve } = await import("ml-matrix");
  return batched(problem, {
    make: (entries, rows, columns) => Matrix.from1DArray(rows, columns, entries),
    factor(a, b) {
      if (b) return [m < n ? pseudoInverse(a).mmul(b) : solve(a, b)];
      const factors = new QrDecomposition(a);
      return [factors.orthogonalMatrix, factors.upperTriangularMatrix];
    },
    get: (matrix, i, j) => matrix.get(i, j),
  });
};

/** The part of eigen's interface that is used; its own declarations do not match its exports. */
interface Eigen {
  ready: Promise<void>;
  Matrix: new (rows: number, columns: number) => EigenMatrix;
  Decompositions: { qr(a: EigenMatrix): { Q: EigenMatrix; R: EigenMatrix } };
  GC: { objects: Set<EigenMatrix> };
}

interface EigenMatrix {
  get(row: number, column: number): number;
  set(row: number, column: number, value: number): void;
  delete(): void;
}

/** Always forms the complete Q. Its WebAssembly crashes from 80 x 80 up. */
export const eigen: Peer = async (problem) => {
  const { row } = problem;
  if (row.op !== "qr" || isComplex(row.dtype) || Math.max(...row.shape.slice(-2)) > 64) return undefined;
  const library = (await import("eigen")).default as unknown as Eigen;
  await library.ready;
  return batched(problem, {
    make(entries, rows, columns) {
      const matrix = new library.Matrix(rows, columns);
      for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) matrix.set(i, j, entries[i * columns + j]);
      return matrix;
    },
    factor(a) {
      const { Q, R } = library.Decompositions.qr(a);
      return [Q, R];
    },
    get: (matrix, i, j) => matrix.get(i, j),
    drop(matrix) {
      library.GC.objects.delete(matrix);
      matrix.delete();
    },
  });
};

/** Always forms the complete Q, in generic arithmetic. */
export const mathJs: Peer = async (problem) => {
  const { row } = problem;
  if (row.op !== "qr" || count(row.shape) * matricesOf(row).m > 1e6) return undefined;
  const math = await import("mathjs");
  const entry = (entries: NumberData, at: number): Entry =>
    isComplex(row.dtype) ? math.complex(entries[2 * at], entries[2 * at + 1]) : entries[at];
  return batched<Entry[][]>(problem, {
    make: (entries, rows, columns) =>
      Array.from({ length: rows }, (_, i) =>
        Array.from({ length: columns }, (_, j) => entry(entries, i * columns + j)),
      ),
    factor(a) {
      const { Q, R } = math.qr(a as number[][]);
      return [Q, R] as Entry[][][];
    },
    get: (matrix, i, j) => matrix[i][j],
  });
};
