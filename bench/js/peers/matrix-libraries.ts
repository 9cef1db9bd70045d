// Libraries that work on one matrix at a time, in doubles whatever the dtype. A tensor is a batch of their matrices.
import { matricesOf } from "../../graph/cost.ts";
import { DECOMPOSITIONS, type Graph, type Node, type Value } from "../../graph/graph.ts";
import { isComplex, type NumberData, STORAGE } from "../../problems/dtypes.ts";
import type { Problem } from "../../problems/problem.ts";
import type { Contender, Entrant } from "../contender.ts";
import { contenderOf } from "./library.ts";

interface MatrixLibrary<Matrix> {
  make(entries: NumberData, rows: number, columns: number): Matrix;
  /** The node's outputs for one member of the batch, with a vector as a column. */
  apply(a: Matrix, b: Matrix): Matrix[];
  get(matrix: Matrix, row: number, column: number): number;
  drop?(matrix: Matrix): void;
}

type Batch<Matrix> = { members: Matrix[] };

function batched<Matrix>(problem: Problem, graph: Graph, library: MatrixLibrary<Matrix>): Contender | undefined {
  const { make, apply, get, drop } = library;
  const [node] = graph.nodes;
  const { batch } = matricesOf(node);
  const sides = ({ shape }: Value) => [...shape.slice(node.inputs[0].shape.length - 2), 1];

  return contenderOf<Batch<Matrix>>(problem, graph, {
    operations: {
      [node.kind]([a, b]) {
        const results = a.members.map((member, index) => apply(member, b?.members[index]));
        return results[0].map((_, which) => ({ members: results.map((result) => result[which]) }));
      },
    },
    holds: () => true,
    load(value) {
      const [rows, columns] = sides(value);
      const length = value.data.length / batch;
      const entries = (index: number) => value.data.subarray(index * length, (index + 1) * length) as NumberData;
      return { members: Array.from({ length: batch }, (_, index) => make(entries(index), rows, columns)) };
    },
    read({ members }, value) {
      const [rows, columns] = sides(value);
      const data = new STORAGE[value.dtype](value.data.length) as NumberData;
      let at = 0;
      for (const member of members) {
        for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) data[at++] = get(member, i, j);
      }
      return data;
    },
    free: ({ members }) => drop && members.forEach(drop),
  });
}

/** The row's one node, if that is one of `ops`. */
function loneNode({ nodes }: Graph, ...ops: string[]): Node | undefined {
  return nodes.length === 1 && ops.includes(nodes[0].kind) ? nodes[0] : undefined;
}

export const mlMatrix: Entrant = async (problem, graph) => {
  const node = loneNode(graph, ...DECOMPOSITIONS);
  if (!node || isComplex(node.inputs[0].dtype)) return undefined;
  const { m, n } = matricesOf(node);
  // Its QR, on which `solve` rests, takes no wide matrices.
  if (m < n && node.op === "qr") return undefined;
  const ml = await import("ml-matrix");
  const { Matrix } = ml;
  const vectors = !node.options.mode;
  const operations: Record<string, MatrixLibrary<InstanceType<typeof Matrix>>["apply"]> = {
    qr(a) {
      const factors = new ml.QrDecomposition(a);
      return [...(vectors ? [factors.orthogonalMatrix] : []), factors.upperTriangularMatrix];
    },
    lstsq: (a, b) => [m < n ? ml.pseudoInverse(a).mmul(b) : ml.solve(a, b)],
    solve: (a, b) => [ml.solve(a, b)],
    cholesky: (a) => [new ml.CholeskyDecomposition(a).lowerTriangularMatrix],
    eigh(a) {
      const { realEigenvalues, eigenvectorMatrix } = new ml.EigenvalueDecomposition(a, { assumeSymmetric: true });
      return [Matrix.columnVector(realEigenvalues), ...(vectors ? [eigenvectorMatrix] : [])];
    },
    svd(a) {
      const options = {
        autoTranspose: true,
        computeLeftSingularVectors: vectors,
        computeRightSingularVectors: vectors,
      };
      const factors = new ml.SingularValueDecomposition(a, options);
      const values = Matrix.columnVector(factors.diagonal);
      return vectors ? [factors.leftSingularVectors, values, factors.rightSingularVectors.transpose()] : [values];
    },
  };
  return batched(problem, graph, {
    make: (entries, rows, columns) => Matrix.from1DArray(rows, columns, entries),
    apply: operations[node.op],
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
export const eigen: Entrant = async (problem, graph) => {
  const a = loneNode(graph, "qr")?.inputs[0];
  if (!a || isComplex(a.dtype) || Math.max(...a.shape.slice(-2)) > 64) return undefined;
  const library = (await import("eigen")).default as unknown as Eigen;
  await library.ready;
  return batched(problem, graph, {
    make(entries, rows, columns) {
      const matrix = new library.Matrix(rows, columns);
      for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) matrix.set(i, j, entries[i * columns + j]);
      return matrix;
    },
    apply(matrix) {
      const { Q, R } = library.Decompositions.qr(matrix);
      return [Q, R];
    },
    get: (matrix, i, j) => matrix.get(i, j),
    drop(matrix) {
      library.GC.objects.delete(matrix);
      matrix.delete();
    },
  });
};
