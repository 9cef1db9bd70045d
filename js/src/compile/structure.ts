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

/** `leaf` gives the way to make each value that is no container. Methods that do not enumerate are kept. */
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
  const hidden = Object.entries(Object.getOwnPropertyDescriptors(value)).filter(([, { enumerable }]) => !enumerable);
  const template = { ...(value as object) };
  for (const [key] of fields) Object.assign(template, { [key]: undefined });
  return (parts) => {
    const made: Record<string, unknown> = { ...template };
    for (const [key, field] of fields) made[key] = field(parts);
    for (const [key, descriptor] of hidden) Object.defineProperty(made, key, descriptor);
    return made;
  };
}
