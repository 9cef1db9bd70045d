// Rows that nobody has tuned for: every operator, on random shapes, dtypes and layouts of about cache size, into
// random outputs and from JavaScript's other forms.
import { BINARY, EXACT_UNARY, REAL_UNARY, REDUCTIONS } from "../graph/graph.ts";
import { type DType, isInteger } from "./dtypes.ts";
import { i32, type Operand, of } from "./operand.ts";
import { dequantize, quantize } from "./quantization.ts";
import { randomStream } from "./random.ts";
import { call, type Family, type Row } from "./row.ts";
import { count, type Operators, type Tensor } from "./tensor.ts";

const WIDE_FLOATS: DType[] = ["float32", "float64"];
const FLOATS: DType[] = ["float32", "float32", "float16", "bfloat16", "float64"];
const REALS: DType[] = [...FLOATS, "int8", "uint8", "int16", "int32", "int64"];
const CODES: DType[] = ["int8", "uint8", "float8_e4m3fn", "float8_e5m2", "hifloat8"];
const ALL: DType[] = [...REALS, ...CODES, "uint16", "uint32", "uint64", "bool", "complex64", "complex128"];
const COMPRESSED: DType[] = ["int8", "int4", "uint4", "float4_e2m1", "float8_e4m3fn", "bit"];

const FORMS: Record<string, (ops: Operators, x: Tensor) => unknown> = {
  "nested arrays": (ops, x) => ops.toArray(x),
  "typed-array rows": (_, { data, shape: [length, width] }) =>
    Array.from({ length }, (_, i) => data.slice(i * width, (i + 1) * width)),
  "an array of numbers": (_, x) => ({ ...x, data: Array.from(x.data as Float64Array) }),
  "an ONNX tensor": (_, { data, shape, dtype }) => ({ data, dims: shape, type: dtype }),
};

class Draw {
  readonly random: () => number;

  constructor(seed: number) {
    this.random = randomStream(seed);
  }

  pick<T>(choices: T[]): T {
    return choices[Math.floor(this.random() * choices.length)];
  }

  /** Evenly on a logarithmic scale. */
  size(low: number, high: number): number {
    return Math.round(low * (high / low) ** this.random());
  }

  /** Half of the axes are short, since that is where loops collapse. One axis makes up the size. */
  shape(rank = this.pick([1, 2, 2, 3, 3, 4, 4, 5])): number[] {
    const shape = Array.from({ length: rank }, () => (this.random() < 0.5 ? this.size(2, 8) : this.size(9, 300)));
    const filler = this.pick([...shape.keys()]);
    const extent = Math.floor(this.size(30_000, 300_000) / count(shape.with(filler, 1)));
    return extent > 0 ? shape.with(filler, extent) : this.shape(rank);
  }

  axis(shape: number[]): number {
    return this.pick([...shape.keys(), shape.length - 1]);
  }

  /** Dense half of the time. */
  operand(dtypes: DType[], shape: number[]): Operand {
    const x = of(this.pick(dtypes), ...shape).positive();
    const views = [x.stepped(2), x.stepped(-1), x.paddedTo(shape[shape.length - 1] + this.size(1, 5))];
    if (shape.length > 1) views.push(x.transposed());
    if (shape.length > 2) views.push(x.channelsLast());
    return this.random() < 0.5 ? x : this.pick(views);
  }

  /** With some axes of length 1. */
  narrowed(shape: number[]): number[] {
    return shape.map((extent) => (this.random() < 0.4 ? 1 : extent));
  }

  /** Options that give an output a third of the time. */
  out({ dtype }: Operand, shape: number[]): object {
    return this.random() < 1 / 3 && !isInteger(dtype) ? { out: this.operand([dtype], shape) } : {};
  }
}

function elementwise(draw: Draw): Row {
  const shape = draw.shape();
  const x = draw.operand(REALS, shape);
  const other = () => draw.operand(draw.random() < 0.8 ? [x.dtype] : REALS, draw.narrowed(shape));
  return draw.pick([
    () => call(draw.pick([...EXACT_UNARY, ...REAL_UNARY]), x, draw.out(x, shape)),
    () => call(draw.pick(BINARY), x, other(), draw.out(x, shape)),
    () => call(draw.pick(BINARY), other(), x),
    () =>
      draw.pick([call("clamp", x, { min: 1, max: 3 }), call("where", of("bool", ...draw.narrowed(shape)), x, other())]),
  ])();
}

function movement(draw: Draw): Row {
  const shape = draw.shape();
  const x = draw.operand(ALL, shape);
  const axis = draw.axis(shape);
  return draw.pick([
    call("cast", x, draw.pick(ALL)),
    call("copy", x, { out: draw.operand([x.dtype], shape) }),
    call("expand", draw.operand(ALL, draw.narrowed(shape)), shape),
    call("take", x, i32(draw.size(shape[axis] / 3 + 1, shape[axis])).within(0, shape[axis]), { axis }),
    call("concat", [x, draw.operand([x.dtype], shape.with(axis, draw.size(1, shape[axis])))], { axis }),
  ]);
}

function reduction(draw: Draw): Row {
  const shape = draw.shape();
  const [x, floats] = [draw.operand(REALS, shape), draw.operand(FLOATS, shape)];
  const axis = draw.axis(shape);
  const axes = [...shape.keys()].filter((other) => other === axis || draw.random() < 0.3);
  const weight = of(floats.dtype, shape[shape.length - 1]);
  return draw.pick([
    call(draw.pick(REDUCTIONS), x, { axis: axes }),
    call(draw.pick(REDUCTIONS), floats, { axis }),
    call(draw.pick(["argmax", "argmin"]), x, { axis }),
    call("topk", x, draw.size(1, Math.min(shape[axis], 100)), { axis }),
    call(draw.pick(["softmax", "normalize"]), floats, { axis, ...draw.out(floats, shape) }),
    call(draw.pick(["layerNorm", "rmsNorm"]), floats, { weight }),
    call("globalAveragePool", draw.operand(FLOATS, draw.shape(draw.pick([3, 4, 5])))),
  ]);
}

function quantization(draw: Draw): Row {
  const shape = draw.shape();
  const x = draw.operand(FLOATS, shape);
  const axis = draw.pick([undefined, ...shape.keys()]);
  const length = axis === undefined ? 1 : shape[axis];
  const matrix = draw.operand(FLOATS, draw.shape(2));
  return draw.pick([
    quantize(x, draw.pick(CODES), axis, length),
    dequantize(draw.operand(CODES, shape), draw.pick(FLOATS), axis, length),
    call("calibrate", x, { axis }),
    call("compress", matrix, { dtype: draw.pick(COMPRESSED) }),
    call("dequantize", of("float32", ...draw.shape(2)).compressed(draw.pick(COMPRESSED))),
  ]);
}

function product(draw: Draw): Row {
  const [m, k, n] = [draw.size(1, 400), draw.size(2, 1000), draw.size(1, 1000)];
  const batch = m * k * n < 1e5 ? [Math.ceil(3e5 / (m * k + k * n + m * n))] : [];
  const dtype = [draw.pick<DType>([...FLOATS, "int8"])];
  const weights = of("float32", n + 100, k + 30)
    .compressed(draw.pick(COMPRESSED))
    .resident();
  const a = of("float32", m, k + 30);
  return draw.pick([
    call("matmul", draw.operand(dtype, [...batch, m, k]), draw.operand(dtype, [...batch, k, n])),
    call("matmul", draw.pick([a, a.compressed("int8")]), weights, { transposeB: true }),
  ]);
}

function decomposition(draw: Draw): Row {
  const [m, n] = [draw.size(2, 600), draw.size(2, 250)];
  const batchFor = (elements: number) => (elements < 5000 ? [Math.ceil(30_000 / elements)] : []);
  const dtype = draw.pick(WIDE_FLOATS);
  const [any, square] = [
    [...batchFor(m * n), m, n],
    [...batchFor(n * n), n, n],
  ];
  const withVector = (op: string, shape: number[]) => call(op, of(dtype, ...shape), of(dtype, ...shape.slice(0, -1)));
  const mode = draw.pick([undefined, undefined, "values"]);
  return draw.pick([
    call("qr", of(dtype, ...any)),
    withVector("lstsq", any),
    withVector("solve", square),
    call("cholesky", of(dtype, ...square).symmetric()),
    call("eigh", of(dtype, ...square).symmetric(), { mode }),
    call("svd", of(dtype, ...any), { mode }),
  ]);
}

function javaScriptForm(draw: Draw): Row {
  const [name, form] = draw.pick(Object.entries(FORMS));
  const x = of("float64", ...draw.shape(name.endsWith("rows") ? 2 : undefined)).heldAs(name, form);
  return { ...call(draw.pick(["abs", "sum", "copy"]), x), interfaces: ["call"], isAlone: true };
}

/** Each family's title, its share of the rows, and how to draw one. */
const KINDS: [string, number, (draw: Draw) => Row][] = [
  ["Elementwise", 0.25, elementwise],
  ["Casts and movement", 0.15, movement],
  ["Reductions and rows", 0.25, reduction],
  ["Quantization", 0.12, quantization],
  ["Products", 0.1, product],
  ["Linear algebra", 0.1, decomposition],
  ["JavaScript's forms", 0.03, javaScriptForm],
];

export function randomFamilies(total: number, seed: number): Family[] {
  const draw = new Draw(seed);
  return KINDS.map(([title, share, drawRow]) => ({
    title,
    interfaces: ["call", "plan", "c"],
    rows: Array.from({ length: Math.ceil(share * total) }, () => drawRow(draw)),
  }));
}
