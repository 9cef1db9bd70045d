// Runs the samples of the docs, and the examples.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "rolldown/utils";
import { expect, test } from "vitest";
import { ROOT, runModule } from "./support/node.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const pages = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)];
const samples = pages.flatMap((page) =>
  Array.from(read(page).matchAll(/^```js\n(.*?)^```/gms), ([, code], index) => [page, index + 1, code]),
);

test.concurrent.each(samples)("%s: sample %i shows its true values", async (_page, _index, code) => {
  const setUp = code.includes("const ops") ? "" : 'import { load } from "laneops"; const ops = await load();';
  const checked = code.replace(/^ *(.*); \/\/ → (.*)$/gm, 'deepStrictEqual($1, $2); console.log("checked");');
  // Node 20 has no `using`.
  const source = `import { deepStrictEqual } from "node:assert"; ${setUp}\n${checked.replace(/^using /gm, "const ")}`;
  expect(await runModule(source)).toBe("checked\n".repeat(code.split("→").length - 1));
});

const runExample = (name) => runModule(transformSync(`${name}.ts`, read(`examples/${name}.ts`)).code);

test("the tour shows each family", async () => {
  const output = await runExample("tour");
  expect(output).toMatch(/^SIMD target: WASM.*^sqrt.*^globalAveragePool.*^expand.*^quantize.*^qr/ms);
  expect(output).toMatch(/each channel +0\.66\d* +0\.46\d* +0\.22\d*\n/);
  expect(output).not.toMatch(/NaN/);
});

test("the curve fit finds gravity", async () => {
  expect(await runExample("curve-fit")).toBe("thrown from 1.5 m at 12.0 m/s (rank 3)\ngravity: 9.8 m/s²\n");
});

test("PCA finds the three topics", async () => {
  const lines = (await runExample("pca")).trim().split("\n");
  expect(lines).toEqual([
    "component 1: deviation 8.0, 73% of the variance",
    "component 2: deviation 4.0, 18% of the variance",
    "component 3: deviation 2.0, 5% of the variance",
    "component 4: deviation 0.1, 0% of the variance",
    "scores: 10000 x 3",
  ]);
});

test("the embeddings shrink to about a quarter, with small errors", async () => {
  const output = await runExample("embeddings");
  const [full, ...packed] = Array.from(output.matchAll(/(\d+) bytes/g), ([, bytes]) => Number(bytes));
  expect(packed.map((bytes) => Math.round(full / bytes))).toEqual([4, 4]);
  expect(output).toMatch(/^int8: .* error 0\.\d+%\nfloat8_e4m3fn: .* error [12]\.\d+%$/m);
});

test("rescoring with int8 wins back the recall that bits lose", async () => {
  const lines = (await runExample("search")).matchAll(/recall ([\d.]+), (\d+) bytes, [\d.]+ ms/g);
  const [floats, bits, rescored] = Array.from(lines, ([, recall, bytes]) => ({ recall: +recall, bytes: +bytes }));
  expect(floats.bytes / bits.bytes).toBeGreaterThan(25);
  expect(bits.recall).toBeLessThan(0.6);
  expect(rescored.recall).toBeGreaterThan(0.95);
});
