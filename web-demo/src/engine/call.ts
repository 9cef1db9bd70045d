// A call as data. The worker plans it from this, and the code on show is written from the same description.
import type { Compressed, CompressOptions, Input, Ops, Plan, QrMode, QuantizedDType, Resident, Tensor } from "laneops";

export type CodeDType = NonNullable<CompressOptions["dtype"]>;

export type Call =
  | { operator: "quantize"; inputs: { x: Tensor }; options: { dtype: QuantizedDType; axis: number | undefined } }
  | { operator: "compress"; inputs: { x: Tensor }; options: { dtype: CodeDType; blockSize: number[] } }
  | { operator: "matmul"; inputs: { query: Tensor; vectors: Tensor }; codes: CodeDType | undefined; k: number }
  | { operator: "qr"; inputs: { a: Tensor }; options: { mode: QrMode; pivoting: boolean; positive: boolean } }
  | { operator: "svd"; inputs: { a: Tensor } }
  | { operator: "lstsq"; inputs: { a: Tensor; b: Tensor } }
  | { operator: "expand"; inputs: { x: Tensor }; size: number[] }
  | { operator: "globalAveragePool" | "sqrt"; inputs: { x: Tensor } };

/** A call's results, by the names that the code on show gives them. */
export type Outputs = Record<string, Tensor>;

/** The output that the code on show prints. */
export const PRINTED: Record<Call["operator"], string> = {
  quantize: "restored",
  compress: "restored",
  matmul: "values",
  qr: "r",
  svd: "s",
  lstsq: "x",
  expand: "out",
  globalAveragePool: "out",
  sqrt: "out",
};

export interface PlannedCall {
  plan: Plan<Resident | object>;
  /** Adds the results of the steps before and after the plan to its own. */
  finish?(own: Outputs): Outputs;
}

/** The tensors of a result that also describes itself, as a compressed tensor does. */
function tensorsOf(result: object): [string, Tensor | Resident][] {
  return Object.entries(result).filter(([, value]) => value?.dtype);
}

const partsOf = (result: object): Outputs => Object.fromEntries(tensorsOf(result)) as Outputs;

/** Phase 1, on the call's inputs as `upload` makes them resident. */
export function planCall(ops: Ops, call: Call, upload: <X extends Tensor | Compressed>(x: X) => Input): PlannedCall {
  switch (call.operator) {
    case "quantize": {
      const x = upload(call.inputs.x);
      const params = ops.calibrate(x, call.options);
      return {
        plan: ops.plan.quantize(x, params),
        finish: ({ out }) => ({ ...partsOf(params), codes: out, restored: ops.dequantize(out, params) }),
      };
    }
    case "compress":
      return {
        plan: ops.plan.compress(upload(call.inputs.x), call.options),
        finish: (own) => ({ ...own, restored: ops.dequantize({ ...own, ...call.options } as unknown as Compressed) }),
      };
    case "matmul": {
      const { query, vectors } = call.inputs;
      const index = call.codes ? ops.compress(vectors, { dtype: call.codes }) : vectors;
      return {
        plan: ops.plan.matmul(upload(query), upload(index), { transposeB: true }),
        finish: ({ out }) => ({ ...partsOf(index), scores: out, ...partsOf(ops.topk(out, call.k)) }),
      };
    }
    case "qr":
      return { plan: ops.plan.qr(upload(call.inputs.a), call.options) };
    case "svd":
      return { plan: ops.plan.svd(upload(call.inputs.a)) };
    case "lstsq":
      return { plan: ops.plan.lstsq(upload(call.inputs.a), upload(call.inputs.b)) };
    case "expand":
      return { plan: ops.plan.expand(upload(call.inputs.x), call.size) };
    case "globalAveragePool":
      return { plan: ops.plan.globalAveragePool(upload(call.inputs.x)) };
    case "sqrt":
      return { plan: ops.plan.sqrt(upload(call.inputs.x)) };
  }
}

export function readOutputs({ plan: { out }, finish }: PlannedCall): Outputs {
  const residents = tensorsOf("read" in out ? { out } : out) as [string, Resident][];
  const own = Object.fromEntries(residents.map(([name, resident]) => [name, resident.read()]));
  return finish?.(own) ?? own;
}
