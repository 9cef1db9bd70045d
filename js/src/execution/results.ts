import type { Finished } from "../arguments/hooks.js";
import type { Signature } from "../arguments/signature.js";
import type { DataOf, DType } from "../tensors/dtypes.js";
import type { Operand, Slots } from "../tensors/operand.js";
import type { Tensor } from "../tensors/types.js";

export function toTensor({ data, shape, type }: Operand): Tensor {
  return { data: data as DataOf[DType], shape: shape.slice(), dtype: type.name };
}

/** Whether a plain call returns output `index` as a number. */
export function isScalar({ outputs, hooks }: Signature, index: number, { shape }: Pick<Operand, "shape">): boolean {
  return shape.length === 0 && hooks.scalars?.includes(outputs[index]?.name as string) === true;
}

/**
 * What a call or a plan returns: its one output, or those that it has by name. `made` are those that the caller did not
 * give. An `out` that held a number for one of them, as an earlier result does, gets the new one.
 */
export function assemble(signature: Signature, made: Slots<unknown>, call: Finished): unknown {
  const { outputs, hooks } = signature;
  const { out } = call.options;
  if (outputs.length === 1) return out ?? made[0];
  const result = (out ?? {}) as Record<string, unknown>;
  for (let index = 0; index < outputs.length; index++) {
    const { name } = outputs[index] as { name: string };
    if (made[index] !== undefined && (out == null || typeof result[name] === "number")) result[name] = made[index];
  }
  hooks.finish?.(result, call);
  return result;
}
