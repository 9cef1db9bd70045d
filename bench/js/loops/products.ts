// Plain loops for the products that people do write by hand: tiny matrices, and rows against a vector.
import { matricesOf } from "../../graph/cost.ts";
import type { Node, Value } from "../../graph/graph.ts";
import { isComplex, isPacked } from "../../problems/dtypes.ts";
import { count } from "../../problems/tensor.ts";
import { nest, type Source } from "./source.ts";

const upTo = (length: number): number[] => Array.from({ length }, (_, i) => i);

/** Fully unrolled, with both matrices in variables. */
function tinySource(source: Source, node: Node, p: number): string {
  const [a, b] = node.inputs;
  const { batch, m, n } = matricesOf(node);
  const load = (name: string, x: Value, size: number) =>
    upTo(size).map(
      (i) => `const ${name}${i} = ${source.read(x, count(x.shape) > size ? `i0 * ${size} + ${i}` : `${i}`)};`,
    );
  const entry = (i: number) =>
    upTo(n)
      .map((j) => `a${Math.floor(i / p) * n + j} * b${j * p + (i % p)}`)
      .join(" + ");
  const stores = upTo(m * p).map((i) => source.write(node.outputs.out, `i0 * ${m * p} + ${i}`, entry(i)));
  return nest([batch], [...load("a", a, m * n), ...load("b", b, n * p), ...stores].join("\n"));
}

/** Sets `sum` to row i0 of `a` times row i1 of `b`, with the scales of `b`'s blocks. */
function dotSource(source: Source, a: Value, b: Value, k: number, scales?: Value): string {
  const x = (index: string) => source.read(a, `i0 * ${k} + ${index}`);
  const rowScale = scales ? source.read(scales, "i1") : "1";
  const words = ({ data }: Value) => source.name(new Int32Array(data.buffer));
  if (b.dtype === "bit") {
    return `let differing = 0;
      for (let j = 0; j < ${k / 32}; j++) {
        let v = ${words(a)}[i0 * ${k / 32} + j] ^ ${words(b)}[i1 * ${k / 32} + j];
        v -= (v >>> 1) & 0x55555555; v = (v & 0x33333333) + ((v >>> 2) & 0x33333333);
        differing += Math.imul((v + (v >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
      }
      const sum = (${k} - 2 * differing) * ${rowScale};`;
  }
  if (b.dtype === "int4" && scales) {
    const terms = upTo(8).map((i) => `${x(`j * 8 + ${i}`)} * ((v << ${28 - 4 * i}) >> 28)`);
    return `let sum = 0;
      for (let block = 0; block < ${k / 32}; block++) {
        let part = 0;
        for (let j = block * 4; j < block * 4 + 4; j++) { const v = ${words(b)}[i1 * ${k / 8} + j]; part += ${terms.join(" + ")}; }
        sum += part * ${source.read(scales, `i1 * ${k / 32} + block`)};
      }`;
  }
  const term = (index: string) => `${x(index)} * ${source.read(b, `i1 * ${k} + ${index}`)}`;
  return `let ${upTo(4).map((i) => `s${i} = 0`)}, j = 0;
    for (; j + 3 < ${k}; j += 4) { ${upTo(4)
      .map((i) => `s${i} += ${term(`j + ${i}`)};`)
      .join("")} }
    for (; j < ${k}; j++) s0 += ${term("j")};
    const sum = (s0 + s1 + s2 + s3) * ${rowScale};`;
}

export function productLoop(source: Source, node: Node): string | undefined {
  const { inputs, options, outputs } = node;
  const [a, b] = inputs;
  if (node.op !== "matmul" || options.bias || inputs.some(({ strides, dtype }) => strides || isComplex(dtype)))
    return undefined;
  const { m, n } = matricesOf(node);
  const p = count(b.shape.slice(-1));
  if (node.kind === "matmul" && b.shape.length > 1)
    return Math.max(m, n, p) <= 8 ? tinySource(source, node, p) : undefined;

  const [few, many] = options.transposeB ? [a, b] : [b, a];
  const shape = [few, many].map((x) => count(x.shape) / n);
  const canUnpack = !isPacked(b.dtype) || (n % 32 === 0 && (b.dtype === "int4" || a.dtype === "bit"));
  if (count(shape) * n > 1e8 || b.shape.length > 2 || !canUnpack) return undefined;
  const scaled = options["a.scales"] ? `sum * ${source.read(options["a.scales"], "i0")}` : "sum";
  const store = source.write(outputs.out, `i0 * ${shape[1]} + i1`, scaled);
  return nest(shape, `${dotSource(source, few, many, n, options["b.scales"])} ${store}`);
}
