// Arrays and objects of tensors, as the arguments and the results of a compiled function are.
import { isPlainObject } from "../arguments/foreign.js";
import { Opaque } from "../arguments/inputs.js";

/** An array or plain object that is no tensor itself. */
export function isContainer(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value) || value instanceof Opaque) return false;
  if (Array.isArray(value)) return isContainer(value[0]) || isTensorObject(value[0]);
  return !("data" in value) && !("re" in value) && isPlainObject(value);
}

/** Any tensor but JavaScript's own values and lists of them. */
export function isTensorObject(value: unknown): boolean {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
  return !ArrayBuffer.isView(value) && !("re" in value) && !isContainer(value);
}

/** Makes a structure like a given one, from `parts`. */
export type Rebuild<Parts> = (parts: Parts) => unknown;

/** `leaf` gives the way to make each value that is no container. A calibration keeps its `toJSON`. */
export function rebuilder<Parts>(
  value: unknown,
  isBranch: (value: unknown) => boolean,
  leaf: (value: unknown) => Rebuild<Parts>,
): Rebuild<Parts> {
  if (!isBranch(value)) return leaf(value);
  const inner = (item: unknown) => rebuilder(item, isBranch, leaf);
  if (Array.isArray(value)) {
    const items = value.map(inner);
    return (parts) => items.map((item) => item(parts));
  }
  const fields = Object.entries(value as object).map(([key, item]) => [key, inner(item)] as const);
  const toJSON = Object.getOwnPropertyDescriptor(value, "toJSON");
  const template = Object.fromEntries(fields.map(([key]) => [key, undefined]));
  return (parts) => {
    const made: Record<string, unknown> = { ...template };
    for (const [key, field] of fields) made[key] = field(parts);
    return toJSON ? Object.defineProperty(made, "toJSON", toJSON) : made;
  };
}
