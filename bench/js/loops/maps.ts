// Plain loops for the operators that make each element on its own.
import { axisOf, type Node, type Value } from "../../graph/graph.ts";
import { codebookOf, isComplex, isInteger, rangeOf } from "../../problems/dtypes.ts";
import { count } from "../../problems/tensor.ts";
import { encoderOf, indexOf, merged, nest, ROUNDER, type Source, stridesIn } from "./source.ts";

const rounded = (number: string): string => `(${number} + ${ROUNDER} - ${ROUNDER})`;

/** Abramowitz and Stegun's 7.1.26, which is good to 1.5e-7. */
function erf(x: number): number {
  const t = 1 / (1 + 0.3275911 * Math.abs(x));
  const series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
  return Math.sign(x) * (1 - series * Math.exp(-x * x));
}

/** Of the operands a, b and c. */
const EXPRESSIONS: Record<string, string> = {
  ...Object.fromEntries("abs sign floor ceil sqrt exp log sin cos".split(" ").map((name) => [name, `Math.${name}(a)`])),
  neg: "-a",
  round: rounded("a"),
  relu: "Math.max(a, 0)",
  reciprocal: "1 / a",
  rsqrt: "1 / Math.sqrt(a)",
  tanh: "1 - 2 / (Math.exp(2 * a) + 1)",
  sigmoid: "1 / (1 + Math.exp(-a))",
  silu: "a / (1 + Math.exp(-a))",
  erf: "erf(a)",
  gelu: "0.5 * a * (1 + erf(a * Math.SQRT1_2))",
  tanhGelu: "a / (1 + Math.exp(a * (-1.5957691216 - 0.0713548163 * a * a)))",
  add: "a + b",
  sub: "a - b",
  mul: "a * b",
  div: "a / b",
  pow: "a ** b",
  maximum: "Math.max(a, b)",
  minimum: "Math.min(a, b)",
  equal: "+(a === b)",
  less: "+(a < b)",
  greater: "+(a > b)",
  where: "a ? b : c",
  clamp: "Math.min(Math.max(a, b), c)",
  cast: "a",
  dequantize: "(a - c) * b",
};

/** With scales and zero points shaped to broadcast. */
function operandsOf({ op, inputs, options }: Node): Value[] {
  const { min, max, scales, zeroPoints, axis } = options;
  if (op === "clamp") return [...inputs, min as Value, max as Value];
  if (!scales) return inputs;
  const shape = inputs[0].shape.map((extent, other) => (other === axis ? extent : 1));
  const zeros = zeroPoints ?? { ...scales, data: new Float32Array(count(shape)) };
  return [...inputs, { ...scales, shape }, { ...zeros, shape }];
}

function expressionOf({ kind, outputs: { out } }: Node): string | undefined {
  if (kind !== "quantize") return EXPRESSIONS[kind];
  const [least, most] = rangeOf(out.dtype);
  const code = `Math.min(${most}, Math.max(${least}, Math.fround(Math.fround(a / b) + c)))`;
  return isInteger(out.dtype) ? rounded(code) : code;
}

/** Loops over the output. Each operand is read in the outermost loop that can. */
function mapSource(
  operands: Value[],
  out: Value,
  read: (value: Value, index: string) => string,
  write: (index: string) => string,
): string {
  const { shape, strides } = merged(
    out.shape,
    [out, ...operands].map((value) => stridesIn(out.shape, value)),
  );
  const reads = (axis: number) =>
    operands.map((value, i) => {
      const isDue = strides[i + 1].findLastIndex(Boolean) === axis;
      return isDue ? `const ${"abc"[i]} = ${read(value, indexOf(strides[i + 1], value.offset))};` : "";
    });
  return nest(shape, write(indexOf(strides[0], out.offset)), (axis) => reads(axis).join(""));
}

/** Unlike laneops, it does not guard against overflow. */
function complexRootSource(source: Source, x: Value): string {
  const data = source.name(x.data);
  return `for (let i = 0; i < out.length; i += 2) {
    const re = ${data}[i], im = ${data}[i + 1];
    const big = Math.sqrt((Math.sqrt(re * re + im * im) + Math.abs(re)) / 2), small = big ? im / (2 * big) : im;
    out[i] = re >= 0 ? big : Math.abs(small);
    out[i + 1] = re >= 0 ? small : im < 0 ? -big : big;
  }`;
}

/** Copies runs of `length`, with the typed arrays' own method where that pays. */
function runSource(from: string, start: string, length: number): string {
  if (length >= 64) return `out.set(${from}.subarray(${start}, ${start} + ${length}), o); o += ${length};`;
  return `for (let j = 0, at = ${start}; j < ${length}; j++) out[o++] = ${from}[at + j];`;
}

/** What the typed arrays' own methods can do. */
function builtInSource(source: Source, node: Node): string | undefined {
  const { op, inputs, outputs } = node;
  const [x, { shape, dtype }] = [inputs[0], outputs.out];
  if ([...inputs, outputs.out].some(({ strides }) => strides)) return undefined;
  const data = source.name(x.data);
  if (op === "copy" || (op === "cast" && !codebookOf(x.dtype) && !codebookOf(dtype))) return `out.set(${data});`;
  if (op === "take" || op === "concat") {
    const axis = axisOf(node);
    const inner = count(shape.slice(axis + 1));
    const runs = inputs.map((part) =>
      runSource(source.name(part.data), `i0 * ${part.shape[axis] * inner}`, part.shape[axis] * inner),
    );
    const start = `(i0 * ${x.shape[axis]} + index) * ${inner}`;
    const taken = () => `for (const index of ${source.name(inputs[1].data)}) { ${runSource(data, start, inner)} }`;
    return `let o = 0; ${nest([count(shape.slice(0, axis))], op === "take" ? taken() : runs.join(""))}`;
  }
  if (op !== "expand" || shape.length !== 2 || !x.shape.includes(1) || count(x.shape) === 1) return undefined;
  const [rows, columns] = shape;
  if (x.shape[0] === 1) {
    // Doubles what is written, up to a block that stays in cache.
    return `out.set(${data});
      for (let done = ${columns}, step; done < out.length; done += step) {
        step = Math.min(done, ${columns * Math.ceil(8192 / columns)});
        out.copyWithin(done, 0, step);
      }`;
  }
  return columns < 64 ? undefined : nest([rows], `out.fill(${data}[i0], i0 * ${columns}, (i0 + 1) * ${columns});`);
}

export function mapLoop(source: Source, node: Node): string | undefined {
  const { op, inputs, outputs } = node;
  const [[x], { out }] = [inputs, outputs];
  if (!out || (!expressionOf(node) && !["copy", "expand", "take", "concat"].includes(op))) return undefined;
  if (isComplex(x.dtype)) return op === "sqrt" && !x.strides ? complexRootSource(source, x) : undefined;
  const builtIn = builtInSource(source, node);
  if (builtIn || op === "take" || op === "concat") return builtIn;

  const bits = (value: Value, index: string) => `${source.name(value.data)}[${index}]`;
  const expression = expressionOf(node);
  if (!expression) return mapSource(inputs, out, bits, (index) => `out[${index}] = a;`);
  source.scope.erf = erf;
  const operands = operandsOf(node);
  const [values, encode] = [codebookOf(x.dtype)?.values, encoderOf(out.dtype)];
  if (operands.length === 1 && values && encode) {
    // A function of a half is a table.
    const apply = new Function("erf", "a", `return ${expression};`);
    const table = source.name(Uint16Array.from(values, (value) => encode(apply(erf, value))));
    return mapSource(inputs, out, bits, (index) => `out[${index}] = ${table}[a];`);
  }
  return mapSource(operands, out, source.read.bind(source), (index) => source.write(out, index, expression));
}
