// A graph as an ONNX model, for both builds of ONNX Runtime.
import proto, { type onnx } from "onnx-proto";
import { type DType, isHalf, isInteger } from "../problems/dtypes.ts";
import { count, type Operators, type Tensor } from "../problems/tensor.ts";
import { axesOf, axisOf, type Graph, type Node, type Value, valuesOf } from "./graph.ts";

export const ONNX_TYPES: Partial<Record<DType, number>> = {
  float32: 1,
  uint8: 2,
  int8: 3,
  int16: 5,
  int32: 6,
  int64: 7,
  bool: 9,
  float16: 10,
  float64: 11,
  bfloat16: 16,
  float8_e4m3fn: 17,
  float8_e5m2: 19,
  int4: 22,
};
const { AttributeProto, ModelProto } = proto.onnx;
const CONTRIBUTED = "com.microsoft";

type Attributes = Record<string, number | number[] | string>;

export const portName = ({ id }: Value): string => `value${id}`;

class Builder {
  readonly node: onnx.INodeProto[] = [];
  readonly initializer: onnx.ITensorProto[] = [];
  /** For working out constants. */
  readonly ops: Operators;

  constructor(ops: Operators) {
    this.ops = ops;
  }

  constant({ data, dtype, shape }: Tensor): string {
    const name = `constant${this.initializer.length}`;
    const rawData = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    this.initializer.push({ name, dims: shape, dataType: ONNX_TYPES[dtype], rawData });
    return name;
  }

  integers(values: number[]): string {
    return this.constant({ data: BigInt64Array.from(values, BigInt), dtype: "int64", shape: [values.length] });
  }

  /** A value's name, after a cast if it needs one. */
  use(value: Value, dtype = value.dtype): string {
    if (value.role === "constant") return this.constant(dtype === value.dtype ? value : this.ops.cast(value, dtype));
    return this.cast(portName(value), value.dtype, dtype);
  }

  apply(type: string, input: string[], attributes?: Attributes): string {
    return this.applyForMany(type, input, 1, attributes)[0];
  }

  applyForMany(type: string, input: string[], outputs: number, attributes: Attributes = {}): string[] {
    const { INT, INTS, STRING } = AttributeProto.AttributeType;
    const attribute = Object.entries(attributes).map(([name, value]) => {
      if (typeof value === "string") return { name, type: STRING, s: Buffer.from(value) };
      return Array.isArray(value) ? { name, type: INTS, ints: value } : { name, type: INT, i: value };
    });
    const output = Array.from({ length: outputs }, (_, index) => `node${this.node.length}_${index}`);
    const domain = type === "MatMulNBits" ? CONTRIBUTED : "";
    this.node.push({ opType: type, domain, input, output, attribute });
    return [...output];
  }

  cast(name: string, from: DType, to: DType): string {
    return from === to ? name : this.apply("Cast", [name], { to: ONNX_TYPES[to] ?? 0 });
  }
}

/** Gives the name of each output. */
type Translation = (model: Builder, node: Node) => string | string[];

/** For an operator whose inputs have one dtype. It has no arithmetic in halves, and little in small integers. */
function inOneDType(translate: (model: Builder, inputs: string[], node: Node, dtype: DType) => string): Translation {
  return (model, node) => {
    const { dtype: result } = node.outputs.out;
    const keepsDType = result !== "bool" && !node.op.startsWith("arg");
    const natural = keepsDType ? result : node.inputs[0].dtype;
    const dtype = isHalf(natural) ? "float32" : natural;
    const inputs = node.inputs.map((value) => model.use(value, dtype));
    return model.cast(
      translate(model, inputs, node, dtype),
      keepsDType ? dtype : node.op.startsWith("arg") ? "int64" : result,
      result,
    );
  };
}

const plain = (type: string, attributes?: Attributes) =>
  inOneDType((model, inputs) => model.apply(type, inputs, attributes));

const reduction = (type: string) =>
  inOneDType((model, [x], { inputs, options }) =>
    model.apply(type, [x, model.integers(axesOf(inputs[0], options))], { keepdims: Number(options.keepDims ?? 0) }),
  );

const search = (type: string) =>
  inOneDType((model, [x], node) => {
    const searched = node.options.axis === undefined ? model.apply("Reshape", [x, model.integers([-1])]) : x;
    return model.apply(type, [searched], { axis: Number(node.options.axis ?? 0), keepdims: 0 });
  });

const alongAxis = (type: string, attributes?: Attributes) =>
  inOneDType((model, inputs, node) => model.apply(type, inputs, { axis: axisOf(node), ...attributes }));

const norm = (type: string) =>
  inOneDType((model, [x], { options: { weight, bias } }, dtype) => {
    const parameters = [weight, bias].flatMap((value) => (value ? [model.use(value, dtype)] : []));
    return model.apply(type, [x, ...parameters], { axis: -1 });
  });

function scaled(model: Builder, type: string, input: string, { options }: Node, codes: DType): string {
  const { scales, zeroPoints, axis } = options;
  const shape = axis === undefined ? [] : [count(scales?.shape ?? [])];
  const zeros = model.ops.cast(zeroPoints ?? model.ops.expand(0, shape), codes);
  const parameters = [scales as Value, zeros].map((tensor) => model.constant({ ...tensor, shape }));
  return model.apply(type, [input, ...parameters], { axis: Number(axis ?? 0) });
}

function matmul(model: Builder, node: Node): string | string[] {
  const [a, b] = node.inputs;
  if (isInteger(a.dtype)) return model.apply("MatMulInteger", [model.use(a), model.use(b)]);
  // It packs a constant ahead of time only if that is on the right.
  if (a.role === "constant" && a.shape.length === 2 && b.shape.length === 1) {
    return model.apply("MatMul", [model.use(b), model.constant(model.ops.copy(model.ops.transpose(a)))]);
  }
  return plain("MatMul")(model, node);
}

/** Unsigned bytes, their scale and their zero point. It has no quick product of floats and bytes, so it quantizes those. */
function bytesOf(model: Builder, { inputs: [a], options }: Node): string[] {
  const { ops } = model;
  if (!options["a.scales"]) return model.applyForMany("DynamicQuantizeLinear", [model.use(a, "float32")], 3);
  const shifted = model.apply("Add", [model.use(a, "int32"), model.constant(ops.cast(128, "int32"))]);
  return [
    model.cast(shifted, "int32", "uint8"),
    model.use(options["a.scales"], "float32"),
    model.constant(ops.cast(128, "uint8")),
  ];
}

/** Its fastest form for each pair of operands. */
function codeMatmul(model: Builder, node: Node): string {
  const { ops } = model;
  const [[a, b], { options }] = [node.inputs, node];
  const [n, k] = b.shape;
  const scales = ops.cast(options["b.scales"], "float32");
  if (b.dtype === "int8") {
    const [bytes, scale, zeroPoint] = bytesOf(model, node);
    const sums = model.apply("MatMulInteger", [bytes, model.constant(ops.copy(ops.transpose(b))), zeroPoint]);
    const scaled = model.apply("Mul", [model.cast(sums, "int32", "float32"), scale]);
    return model.apply("Mul", [scaled, model.constant({ ...scales, shape: [n] })]);
  }
  // Its codes are unsigned, round a zero point of 8. Level 4 lets it multiply in integers.
  const data = new Uint8Array(b.data.buffer).map((byte) => byte ^ 0x88);
  const codes = model.constant({ data, dtype: "uint8", shape: [n, k / 32, 16] });
  const aScales = options["a.scales"];
  const floats = aScales
    ? model.apply("Mul", [model.use(a, "float32"), model.use(aScales, "float32")])
    : model.use(a, "float32");
  const attributes = { K: k, N: n, bits: 4, block_size: 32, accuracy_level: aScales ? 4 : 0 };
  return model.apply("MatMulNBits", [floats, codes, model.constant(scales)], attributes);
}

const PLAIN_TYPES = {
  abs: "Abs",
  neg: "Neg",
  sign: "Sign",
  floor: "Floor",
  ceil: "Ceil",
  round: "Round",
  relu: "Relu",
  reciprocal: "Reciprocal",
  sqrt: "Sqrt",
  exp: "Exp",
  log: "Log",
  sin: "Sin",
  cos: "Cos",
  tanh: "Tanh",
  sigmoid: "Sigmoid",
  erf: "Erf",
  gelu: "Gelu",
  add: "Add",
  sub: "Sub",
  mul: "Mul",
  div: "Div",
  pow: "Pow",
  maximum: "Max",
  minimum: "Min",
  equal: "Equal",
  less: "Less",
  greater: "Greater",
  globalAveragePool: "GlobalAveragePool",
};

const TRANSLATIONS: Record<string, Translation> = {
  ...Object.fromEntries(Object.entries(PLAIN_TYPES).map(([kind, type]) => [kind, plain(type)])),
  tanhGelu: plain("Gelu", { approximate: "tanh" }),
  clamp: inOneDType((model, [x], { options: { min, max } }, dtype) =>
    model.apply("Clip", [x, ...[min, max].map((bound) => (bound ? model.use(bound, dtype) : ""))]),
  ),
  where: (model, { inputs }) =>
    model.apply(
      "Where",
      inputs.map((value) => model.use(value)),
    ),

  cast: (model, { inputs, outputs }) => model.use(inputs[0], outputs.out.dtype),
  copy: (model, { inputs }) => model.use(inputs[0]),
  expand: (model, { inputs, outputs }) =>
    model.apply("Expand", [model.use(inputs[0]), model.integers(outputs.out.shape)]),
  reshape: (model, { inputs, outputs }) =>
    model.apply("Reshape", [model.use(inputs[0]), model.integers(outputs.out.shape)]),
  transpose: (model, node) =>
    model.apply("Transpose", [model.use(node.inputs[0])], { perm: node.arguments[0] as number[] }),
  slice(model, node) {
    const { step = 1 } = node.options;
    const length = node.outputs.out.shape[axisOf(node)];
    const bounds = step > 0 ? [0, length * step] : [-1, length * step - 1];
    return model.apply("Slice", [
      model.use(node.inputs[0]),
      ...[...bounds, axisOf(node), step].map((n) => model.integers([n])),
    ]);
  },
  take: (model, node) =>
    model.apply(
      "Gather",
      node.inputs.map((value) => model.use(value)),
      { axis: axisOf(node) },
    ),
  concat: (model, node) =>
    model.apply(
      "Concat",
      node.inputs.map((value) => model.use(value)),
      { axis: axisOf(node) },
    ),

  sum: reduction("ReduceSum"),
  mean: reduction("ReduceMean"),
  max: reduction("ReduceMax"),
  min: reduction("ReduceMin"),
  norm: reduction("ReduceL2"),
  argmax: search("ArgMax"),
  argmin: search("ArgMin"),
  softmax: alongAxis("Softmax"),
  normalize: alongAxis("LpNormalization", { p: 2 }),
  layerNorm: norm("LayerNormalization"),
  rmsNorm: norm("RMSNormalization"),
  topk(model, node) {
    const operands = [model.use(node.inputs[0]), model.integers(node.arguments as number[])];
    const [values, indices] = model.applyForMany("TopK", operands, 2, { axis: axisOf(node) });
    return [values, model.cast(indices, "int64", "int32")];
  },

  quantize: (model, node) =>
    scaled(model, "QuantizeLinear", model.use(node.inputs[0], "float32"), node, node.outputs.out.dtype),
  dequantize(model, node) {
    const floats = scaled(model, "DequantizeLinear", model.use(node.inputs[0]), node, node.inputs[0].dtype);
    return model.cast(floats, "float32", node.outputs.out.dtype);
  },
  matmul,
  codeMatmul,
};

export const ONNX_KINDS = Object.keys(TRANSLATIONS);

/** Its inputs are the graph's, and its outputs the graph's results, under their `portName`s. */
export function onnxModelOf(graph: Graph, ops: Operators): Uint8Array | undefined {
  if (!valuesOf(graph).every(({ dtype }) => ONNX_TYPES[dtype]) || graph.nodes.some(({ options }) => options.out)) {
    return undefined;
  }
  const model = new Builder(ops);
  for (const node of graph.nodes) {
    const names = [TRANSLATIONS[node.kind](model, node)].flat();
    for (const [index, value] of Object.values(node.outputs).entries()) {
      // Renaming the last node's output leaves the optimiser no Identity to trip over.
      const last = model.node.at(-1)?.output;
      if (names.length === 1 && last?.[0] === names[0]) last[0] = portName(value);
      else model.node.push({ opType: "Identity", input: [names[index]], output: [portName(value)] });
    }
  }
  const port = (value: Value): onnx.IValueInfoProto => {
    const dim = value.shape.map((dimValue) => ({ dimValue }));
    return { name: portName(value), type: { tensorType: { elemType: ONNX_TYPES[value.dtype], shape: { dim } } } };
  };
  const input = graph.given.filter(({ role }) => role === "input").map(port);
  return ModelProto.encode({
    irVersion: 10,
    opsetImport: [{ version: 23 }, { domain: CONTRIBUTED, version: 1 }],
    graph: { name: "row", node: model.node, initializer: model.initializer, input, output: graph.results.map(port) },
  }).finish();
}
