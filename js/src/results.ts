import type { DataOf, DType } from "./dtypes.js";
import type { Dims, Operand, Slots } from "./operand.js";
import type { Operator } from "./operator.js";
import type { Tensor } from "./types.js";

export function toTensor({ data, shape, type }: Operand): Tensor {
  return { data: data as DataOf[DType], shape: shape.slice(), dtype: type.name };
}

/** What a call or a plan returns: its one output, or those that it has by name. */
export function assemble(operator: Operator, outputs: Slots<object>, parameters: Dims, isPlan: boolean): unknown {
  if (!operator.outputs) return outputs[0];
  const result: Record<string, unknown> = {};
  operator.outputs.forEach((key, index) => {
    if (outputs[index]) result[key] = outputs[index];
  });
  operator.finish?.(result, parameters, isPlan);
  return result;
}
