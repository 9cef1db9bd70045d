import type { Instance } from "./instance.js";
import { BOOL, type Data, ENCODED, FLOAT32 } from "./tensors/dtypes.js";
import { OUT_OF_MEMORY, refuse } from "./tensors/errors.js";
import { countOf, type Operand } from "./tensors/operand.js";

/** Engines end the process, instead of throwing, when arrays grow much past this. */
const MAX_ITEMS = 2 ** 26;

export function toArray(instance: Instance, tensor: Operand): unknown {
  const { type, shape } = tensor;
  if (shape.some((_, axis) => countOf(shape.slice(0, axis + 1)) > MAX_ITEMS)) {
    refuse("toArray", `x has shape [${shape.join(", ")}]; expected at most 2^26 elements`, OUT_OF_MEMORY);
  }
  const data = instance.copy("toArray", tensor, undefined, ENCODED.includes(type) ? FLOAT32 : type).data as Data;
  let index = 0;
  const next = (): unknown => {
    if (type.parts === 2) return { re: data[index++], im: data[index++] };
    return type === BOOL ? data[index++] !== 0 : data[index++];
  };
  const nest = (axis: number): unknown => {
    if (axis === shape.length) return next();
    const items: unknown[] = [];
    for (let left = shape[axis] as number; left > 0; left--) items.push(nest(axis + 1));
    return items;
  };
  return nest(0);
}
