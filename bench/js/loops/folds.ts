// Plain loops for reductions, and for functions of whole rows.
import { axesOf, axisOf, type Node, type Value } from "../../graph/graph.ts";
import { count, stridesOf } from "../../problems/tensor.ts";
import { nest, type Source } from "./source.ts";

interface Fold {
  start: number;
  /** Takes the number `v` into `state`. */
  add(state: string): string;
  /** Of four partial states. */
  join: string;
  finish(state: string, length: number): string;
}

const sum = (term: string, finish: Fold["finish"]): Fold => ({
  start: 0,
  add: (s) => `${s} += ${term};`,
  join: "(a + b + c + d)",
  finish,
});
const largest = (term: string, finish: Fold["finish"]): Fold => ({
  start: -Infinity,
  add: (s) => `if (${term} > ${s}) ${s} = ${term};`,
  join: "Math.max(a, b, c, d)",
  finish,
});
const mean = sum("v", (s, length) => `${s} / ${length}`);

const FOLDS: Record<string, Fold> = {
  sum: sum("v", (s) => s),
  mean,
  globalAveragePool: mean,
  norm: sum("v * v", (s) => `Math.sqrt(${s})`),
  max: largest("v", (s) => s),
  min: largest("-v", (s) => `-${s}`),
  calibrate: largest("Math.abs(v)", (s) => `${s} / 127`),
};

function reducedAxes({ op, inputs: [x], options }: Node): number[] {
  const all = [...x.shape.keys()];
  if (op === "globalAveragePool") return all.slice(2);
  return op === "calibrate" ? all.filter((axis) => axis !== options.axis) : axesOf(x, options);
}

/** The input as it is stored: [outer, reduced, inner], if the reduced axes are neighbours there. */
function sidesOf(x: Value, axes: number[]): number[] | undefined {
  const strides = stridesOf(x);
  const order = [...x.shape.keys()].sort((a, b) => strides[b] - strides[a]);
  const first = order.findIndex((axis) => axes.includes(axis));
  const groups = [order.slice(0, first), order.slice(first, first + axes.length), order.slice(first + axes.length)];
  if (x.offset || count(x.shape) !== x.data.length || groups[1].some((axis) => !axes.includes(axis))) return undefined;
  return groups.map((group) => count(group.map((axis) => x.shape[axis])));
}

function foldSource(source: Source, fold: Fold, x: Value, out: Value, [outer, length, inner]: number[]): string {
  const add = (state: string, index: string) => `{ const v = ${source.read(x, index)}; ${fold.add(state)} }`;
  if (inner > 1) {
    const states = source.name(new Float64Array(inner));
    return `for (let o = 0, i = 0; o < ${outer}; o++) {
      ${states}.fill(${fold.start});
      for (let r = 0; r < ${length}; r++) for (let j = 0; j < ${inner}; j++, i++) ${add(`${states}[j]`, "i")}
      for (let j = 0; j < ${inner}; j++) ${source.write(out, `o * ${inner} + j`, fold.finish(`${states}[j]`, length))}
    }`;
  }
  return `for (let o = 0, i = 0; o < ${outer}; o++) {
    let a = ${fold.start}, b = a, c = a, d = a;
    const end = i + ${length};
    for (; i + 3 < end; i += 4) { ${add("a", "i")} ${add("b", "i + 1")} ${add("c", "i + 2")} ${add("d", "i + 3")} }
    for (; i < end; i++) ${add("a", "i")}
    ${source.write(out, "o", fold.finish(fold.join, length))}
  }`;
}

/** The body for one row, which starts at `at`. */
function rowSource(source: Source, { op, inputs: [x], options, outputs }: Node, length: number): string | undefined {
  const each = (body: string) =>
    `for (let j = 0; j < ${length}; j++) { const v = ${source.read(x, "at + j")}; ${body} }`;
  const map = (number: string) => each(source.write(outputs.out, "at + j", number));
  const moments = `let sum = 0, squares = 0; ${each("sum += v; squares += v * v;")}
    const mean = sum / ${length}, variance = squares / ${length} - mean * mean;`;
  const squares = `let squares = 0; ${each("squares += v * v;")}`;
  const weighted = (number: string) =>
    `${number}${options.weight ? ` * ${source.read(options.weight, "j")}` : ""}${options.bias ? ` + ${source.read(options.bias, "j")}` : ""}`;

  switch (op) {
    case "argmax":
    case "argmin": {
      const [start, beats] = op === "argmax" ? [-Infinity, ">"] : [Infinity, "<"];
      return `let best = ${start}, index = 0; ${each(`if (v ${beats} best) { best = v; index = j; }`)} out[i0] = index;`;
    }
    case "variance":
      return `${moments} ${source.write(outputs.out, "i0", "variance")}`;
    case "normalize":
      return `${squares} const scale = 1 / Math.sqrt(squares); ${map("v * scale")}`;
    case "rmsNorm":
      return `${squares} const scale = 1 / Math.sqrt(squares / ${length} + 1e-6); ${map(weighted("v * scale"))}`;
    case "layerNorm":
      return `${moments} const scale = 1 / Math.sqrt(variance + 1e-5); ${map(weighted("(v - mean) * scale"))}`;
    case "softmax": {
      const powers = source.name(new Float64Array(length));
      return `let top = -Infinity, sum = 0; ${each("if (v > top) top = v;")} ${each(`sum += ${powers}[j] = Math.exp(v - top);`)}
        const scale = 1 / sum; ${map(`${powers}[j] * scale`)}`;
    }
    case "topk": {
      // Insertion, which is rare once the first few are in.
      const k = outputs.values.shape.at(-1) ?? 0;
      const best = source.name(new Float64Array(k));
      const insert = `let p = ${k - 1};
        for (; p > 0 && ${best}[p - 1] < v; p--) { ${best}[p] = ${best}[p - 1]; indices[o + p] = indices[o + p - 1]; }
        ${best}[p] = v; indices[o + p] = j; least = ${best}[${k - 1}];`;
      return `const o = i0 * ${k}, indices = outputs[1]; let least = -Infinity; ${best}.fill(least);
        ${each(`if (v > least) { ${insert} }`)}
        for (let p = 0; p < ${k}; p++) ${source.write(outputs.values, "o + p", `${best}[p]`)}`;
    }
    default:
      return undefined;
  }
}

export function foldLoop(source: Source, node: Node): string | undefined {
  const { op, inputs, options, outputs } = node;
  const [[x], [out]] = [inputs, Object.values(outputs)];
  const fold = FOLDS[node.kind];
  const isReduction = fold || op === "variance" || op.startsWith("arg");
  const sides = !options.out && sidesOf(x, isReduction ? reducedAxes(node) : [axisOf(node)]);
  if (!sides) return undefined;
  if (fold) return foldSource(source, fold, x, out, sides);
  const [rows, length, inner] = sides;
  const body = inner === 1 && !x.strides ? rowSource(source, node, length) : undefined;
  return body && nest([rows], `const at = i0 * ${length}; ${body}`);
}
