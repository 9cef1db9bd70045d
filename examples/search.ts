// Searches 100,000 vectors by their 1-bit codes, and rescores the best with int8.
import { load, type Tensor } from "laneops";

const ops = await load();

const [count, width, topics, queryCount] = [100_000, 256, 2000, 20];
const [wanted, shortlisted] = [10, 100];

// Stand-ins for embeddings: each is a topic's vector plus noise.
let seed = 1;
function noise(rows: number): Tensor<"float32"> {
  const data = new Float32Array(rows * width);
  for (let i = 0; i < data.length; i++) {
    seed = (Math.imul(seed, 1664525) + 1013904223) | 0;
    data[i] = seed / 2 ** 31;
  }
  return { data, shape: [rows, width], dtype: "float32" };
}
const centres = noise(topics);
const topicsOf = (rows: number) => Int32Array.from({ length: rows }, (_, row) => row % topics);
const embed = (rows: number) => ops.normalize(ops.add(ops.take(centres, topicsOf(rows)), noise(rows)));
const vectors = embed(count);
const queries = embed(queryCount);

const [bitCodes, byteCodes] = [ops.compress(vectors, { dtype: "bit" }), ops.compress(vectors, { dtype: "int8" })];
const [floats, bits, bytes] = [ops.upload(vectors), ops.upload(bitCodes), ops.upload(byteCodes)];

const best = (scores: Tensor, k: number) => ops.topk(scores, k).indices.data;
const searchFloats = (query: Float32Array) => best(ops.matmul(query, floats, { transposeB: true }), wanted);
const searchBits = (query: Float32Array, k = wanted) =>
  best(ops.matmul(ops.compress(query, { dtype: "bit" }), bits, { transposeB: true }), k);

function searchAndRescore(query: Float32Array): Int32Array {
  const candidates = searchBits(query, shortlisted);
  const scores = ops.matmul(query, ops.take(bytes, candidates), { transposeB: true });
  return best(scores, wanted).map((index) => candidates[index]);
}

const rows = Array.from({ length: queryCount }, (_, row) => queries.data.subarray(row * width, (row + 1) * width));
const truth = rows.map(searchFloats);

function report(name: string, size: number, search: (query: Float32Array) => Int32Array): void {
  const start = performance.now();
  const found = rows.map((query) => search(query));
  const milliseconds = (performance.now() - start) / queryCount;
  const hits = found.flatMap((indices, row) => Array.from(indices).filter((index) => truth[row].includes(index)));
  const recall = hits.length / (queryCount * wanted);
  console.log(`${name}: recall ${recall.toFixed(2)}, ${size} bytes, ${milliseconds.toFixed(2)} ms a query`);
}

const [bitSize, byteSize] = [bitCodes, byteCodes].map(
  ({ codes, scales }) => codes.data.byteLength + scales.data.byteLength,
);
report("float32", vectors.data.byteLength, searchFloats);
report("bits", bitSize, searchBits);
report("bits, then int8", bitSize + byteSize, searchAndRescore);
