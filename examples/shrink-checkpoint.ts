// Reads a bfloat16 safetensors file, writes its matrices as int4, and multiplies by one of them.
// Give it the file's path, or it makes a small one of its own.
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Compressed, fromSafetensors, load, type Tensor, toSafetensors } from "laneops";

const ops = await load();
const noise = (shape: [number, number]) => ({
  data: Float32Array.from({ length: shape[0] * shape[1] }, (_, i) => Math.sin(i * i + shape[0])),
  shape,
});

const folder = await mkdtemp(join(tmpdir(), "laneops-"));
const source = process.argv[2] ?? join(folder, "bfloat16.safetensors");
const target = process.argv[3] ?? join(folder, "int4.safetensors");
if (!process.argv[2]) {
  const weight = ops.cast(noise([1536, 512]), "bfloat16");
  await writeFile(source, toSafetensors({ weight, bias: ops.cast(new Float32Array(1536), "bfloat16") }));
}

const original = await readFile(source);
const { tensors, metadata } = fromSafetensors(original);
const isMatrix = (entry: [string, Tensor | Compressed]): entry is [string, Tensor] =>
  "shape" in entry[1] && entry[1].shape.length === 2 && entry[1].dtype === "bfloat16";
const matrices = Object.entries(tensors).filter(isMatrix);
for (const [name, matrix] of matrices) tensors[name] = ops.compress(matrix, { dtype: "int4" });
await writeFile(target, toSafetensors(tensors, metadata));

const shrunk = await readFile(target);
console.log(`bfloat16: ${original.length} bytes\nint4: ${shrunk.length} bytes`);

// The product is computed from the codes: the matrix is never expanded.
const [name, matrix] = matrices[0];
const x = noise([4, matrix.shape[1]]);
const exact = ops.matmul(x, matrix, { transposeB: true });
const approximate = ops.matmul(x, fromSafetensors(shrunk).tensors[name], { transposeB: true });
const error = ops.div(ops.norm(ops.sub(approximate, exact)), ops.norm(exact));
console.log(`x @ ${name}: error ${(100 * Number(error.data[0])).toFixed(1)}%`);

await rm(folder, { recursive: true });
