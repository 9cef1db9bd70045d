// A row as an ONNX model, for both builds of ONNX Runtime.
import proto, { type onnx } from "onnx-proto";
import { type Data, type DType, encode } from "./dtypes.ts";
import type { Inputs } from "./inputs.ts";
import { count, isLinalg, outputsOf, type Row, reducedAxes, storedAs } from "./row.ts";

const ONNX_TYPES: Partial<Record<DType, number>> = {
  float32: 1,
  uint8: 2,
  int8: 3,
  int32: 6,
  int64: 7,
  float16: 10,
  float64: 11,
  bfloat16: 16,
  float8_e4m3fn: 17,
  float8_e5m2: 19,
};
const { AttributeProto, ModelProto } = proto.onnx;

interface Port {
  type: number;
  shape: number[];
}

/** Its input is "x" and its output "y". */
export interface OnnxModel {
  bytes: Uint8Array;
  x: Port;
  y: Port;
}

/** A graph that grows from its input, one node at a time. */
class Graph {
  readonly node: onnx.INodeProto[] = [];
  readonly initializer: onnx.ITensorProto[] = [];

  constant(dtype: DType, dims: number[], data: Data): string {
    const name = `constant${this.initializer.length}`;
    this.initializer.push({ name, dims, dataType: ONNX_TYPES[dtype], rawData: new Uint8Array(data.buffer) });
    return name;
  }

  integers(values: number[]): string {
    return this.constant("int64", [values.length], encode(values, "int64"));
  }

  apply(opType: string, input: string[], attributes: Record<string, number | number[]> = {}): string {
    const { INT, INTS } = AttributeProto.AttributeType;
    const attribute = Object.entries(attributes).map(([name, value]) =>
      Array.isArray(value) ? { name, type: INTS, ints: value } : { name, type: INT, i: value },
    );
    const output = `value${this.node.length}`;
    this.node.push({ opType, input, output: [output], attribute });
    return output;
  }

  cast(value: string, from: DType, to: DType): string {
    return from === to ? value : this.apply("Cast", [value], { to: ONNX_TYPES[to] ?? 0 });
  }
}

function addOperator(graph: Graph, x: string, row: Row, { scales, zeroPoints }: Inputs): string {
  const { op, dtype, axis, to = dtype } = row;
  const scaled = (opType: string, value: string, quantized: DType) => {
    const dims = axis === undefined ? [] : [row.shape[axis]];
    const zeros = encode([...(zeroPoints ?? new Int32Array(count(dims)))], quantized);
    const constants = [graph.constant("float32", dims, scales as Data), graph.constant(quantized, dims, zeros)];
    return graph.apply(opType, [value, ...constants], { axis: axis ?? 0 });
  };
  const reduce = (opType: string, value: string) => graph.apply(opType, [value, graph.integers([1])], { keepdims: 0 });

  switch (op) {
    case "quantize":
      return scaled("QuantizeLinear", graph.cast(x, dtype, "float32"), to);
    case "dequantize":
      return graph.cast(scaled("DequantizeLinear", x, dtype), "float32", to);
    case "calibrate": {
      const wide = graph.cast(x, dtype, "float32");
      const largest = graph.apply("Max", [reduce("ReduceMax", wide), graph.apply("Neg", [reduce("ReduceMin", wide)])]);
      return graph.apply("Div", [largest, graph.constant("float32", [], Float32Array.of(127))]);
    }
    case "expand":
      return graph.apply("Expand", [x, graph.integers(row.size ?? [])]);
    case "cast":
    case "copy":
      return graph.apply("Identity", [graph.cast(x, dtype, to)]);
    default: {
      // It has no bfloat16 arithmetic.
      const computed = to === "bfloat16" ? "float32" : to;
      const value = graph.cast(x, dtype, computed);
      if (op === "sqrt") return graph.cast(graph.apply("Sqrt", [value]), computed, to);
      return graph.cast(
        usesPool(row) ? graph.apply("GlobalAveragePool", [value]) : reduce("ReduceMean", value),
        computed,
        to,
      );
    }
  }
}

const usesPool = ({ op, layout }: Row): boolean => op === "globalAveragePool" && !layout;

export function onnxModelOf(row: Row, inputs: Inputs): OnnxModel | undefined {
  const [output] = outputsOf(row);
  const [inType, outType] = [ONNX_TYPES[row.dtype], ONNX_TYPES[output.dtype]];
  if (isLinalg(row) || !inType || !outType) return undefined;
  const { shape, permutation } = storedAs(row);
  const x = { type: inType, shape: usesPool(row) ? row.shape : shape };
  const y = { type: outType, shape: reducedAxes(row) && !usesPool(row) ? shape.toSpliced(1, 1) : output.shape };

  const graph = new Graph();
  addOperator(graph, permutation ? graph.apply("Transpose", ["x"], { perm: permutation }) : "x", row, inputs);
  graph.node[graph.node.length - 1].output = ["y"];
  const port = (name: string, { type, shape }: Port): onnx.IValueInfoProto[] => [
    { name, type: { tensorType: { elemType: type, shape: { dim: shape.map((dimValue) => ({ dimValue })) } } } },
  ];
  const model = ModelProto.encode({
    irVersion: 10,
    opsetImport: [{ version: 21 }],
    graph: { name: "row", ...graph, input: port("x", x), output: port("y", y) },
  });
  return { bytes: model.finish(), x, y };
}
