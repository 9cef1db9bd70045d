// A call as data. The worker plans it from this, and the code on show is written from the same description.
import type { Input, Ops, Plan, QrMode, QuantizedDType, Resident, Tensor } from "laneops";

export type Call =
  | { operator: "quantize"; inputs: { x: Tensor }; options: { dtype: QuantizedDType; axis: number | undefined } }
  | { operator: "qr"; inputs: { a: Tensor }; options: { mode: QrMode; pivoting: boolean; positive: boolean } }
  | { operator: "lstsq"; inputs: { a: Tensor; b: Tensor } }
  | { operator: "expand"; inputs: { x: Tensor }; size: number[] }
  | { operator: "globalAveragePool" | "sqrt"; inputs: { x: Tensor } };

/** A call's results, by the names that the code on show gives them. */
export type Outputs = Record<string, Tensor>;

export interface PlannedCall {
  plan: Plan<Resident | object>;
  /** Results of the steps that lead up to the plan. */
  earlier?: Outputs;
}

/** Phase 1, on `inputs` in place of the call's own. */
export function planCall(ops: Ops, call: Call, { x, a, b }: Record<string, Input>): PlannedCall {
  switch (call.operator) {
    case "quantize": {
      const params = ops.calibrate(x, call.options);
      const { scales, zeroPoints } = params;
      return { plan: ops.plan.quantize(x, params), earlier: { scales, ...(zeroPoints && { zeroPoints }) } };
    }
    case "qr":
      return { plan: ops.plan.qr(a, call.options) };
    case "lstsq":
      return { plan: ops.plan.lstsq(a, b) };
    case "expand":
      return { plan: ops.plan.expand(x, call.size) };
    case "globalAveragePool":
      return { plan: ops.plan.globalAveragePool(x) };
    case "sqrt":
      return { plan: ops.plan.sqrt(x) };
  }
}

export function readOutputs({ plan: { out }, earlier }: PlannedCall): Outputs {
  const residents: [string, Resident][] = "read" in out ? [["out", out]] : Object.entries(out);
  return { ...Object.fromEntries(residents.map(([name, resident]) => [name, resident.read()])), ...earlier };
}
