import type { Data, ElementType } from "./dtypes.js";

export type Dims = readonly number[];

/** Where a tensor's elements lie within its storage. */
export interface Layout {
  readonly type: ElementType;
  readonly shape: Dims;
  /** Undefined means row-major. */
  readonly strides: Dims | undefined;
  readonly offset: number;
  /** The elements that the storage has room for, or UNKNOWN_CAPACITY. */
  readonly capacity: number;
  /** The start of resident storage; 0 for any other. */
  readonly address: number;
}

export const UNKNOWN_CAPACITY = -1;

/** How the caller gave a tensor: as a bare typed array, as JavaScript numbers (which were copied), or described. */
export type Form = "flat" | "numbers" | "described";

/** A tensor in the one form that the rest of the package works with. It has `data` or an `address`. */
export interface Operand extends Layout {
  data: Data | undefined;
  readonly form: Form;
}

/** An operator's tensors, inputs first. Absent ones keep their place. */
export type Slots<T> = readonly (T | undefined)[];

/** Every operand is made here, so that the engine sees one object shape. */
export function operand(
  type: ElementType,
  shape: Dims,
  strides: Dims | undefined,
  offset: number,
  capacity: number,
  data: Data | undefined,
  form: Form = "described",
  address = 0,
): Operand {
  return { type, shape, strides, offset, capacity, address, data, form };
}

export function dense(type: ElementType, shape: Dims, data?: Data, form?: Form, address?: number): Operand {
  return operand(type, shape, undefined, 0, countOf(shape), data, form, address);
}

/** The same storage, seen another way. */
export function viewOf(base: Layout, shape: Dims, strides: Dims | undefined, offset: number): Operand {
  return operand(base.type, shape, strides, offset, base.capacity, undefined, "described", base.address);
}

export function countOf(shape: Dims): number {
  let count = 1;
  for (let axis = 0; axis < shape.length; axis++) count *= shape[axis] as number;
  return count;
}

export function stridesOf({ shape, strides }: Layout): Dims {
  return strides ?? shape.map((_, axis) => countOf(shape.slice(axis + 1)));
}

export function isContiguous({ shape, strides }: Layout): boolean {
  if (!strides || shape.includes(0)) return true;
  return shape.every((extent, axis) => extent === 1 || strides[axis] === countOf(shape.slice(axis + 1)));
}

export interface Axis {
  readonly index: number;
  readonly extent: number;
  readonly stride: number;
}

/** The axes along which the address changes, in the tensor's order. */
export function movingAxes(layout: Layout): Axis[] {
  return stridesOf(layout)
    .map((stride, index) => ({ index, extent: layout.shape[index] as number, stride }))
    .filter(({ extent, stride }) => extent > 1 && stride !== 0);
}

/** The first element's place in the storage, and the place after the last. */
export function spanOf(layout: Layout): [number, number] {
  let [first, end] = [layout.offset, layout.offset + 1];
  for (const { extent, stride } of movingAxes(layout)) {
    if (stride < 0) first += (extent - 1) * stride;
    else end += (extent - 1) * stride;
  }
  return layout.shape.includes(0) ? [0, 0] : [first, end];
}

/** Lists of numbers are equal item by item; NaN, which stands for an absent parameter, equals itself. */
export function sameNumbers(a: Dims | undefined, b: Dims | undefined): boolean {
  if (a === undefined || b === undefined) return a === b;
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i] && !Object.is(a[i], b[i])) return false;
  return true;
}

export function sameLayout(a: Layout, b: Layout): boolean {
  return (
    a.type === b.type &&
    a.capacity === b.capacity &&
    a.offset === b.offset &&
    a.address === b.address &&
    sameNumbers(a.shape, b.shape) &&
    sameNumbers(a.strides, b.strides)
  );
}
