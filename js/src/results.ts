import type { Operator } from "./operator.js";
import type { DataOf, DType } from "./tensors/dtypes.js";
import type { Dims, Operand, Slots } from "./tensors/operand.js";
import type { Tensor } from "./tensors/types.js";

export function toTensor({ data, shape, type }: Operand): Tensor {
  return { data: data as DataOf[DType], shape: shape.slice(), dtype: type.name };
}

/** What a call or a plan returns: its one output, or those that it has by name. */
export function assemble(operator: Operator, outputs: Slots<object>, parameters: Dims, isPlan: boolean): unknown {
  if (!operator.outputs) return outputs[0];
  const result: Record<string, unknown> = {};
  for (let index = 0; index < operator.outputs.length; index++) {
    if (outputs[index]) result[operator.outputs[index] as string] = outputs[index];
  }
  operator.finish?.(result, parameters, isPlan);
  return result;
}
