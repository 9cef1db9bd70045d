import type { Data, ElementType } from "./dtypes.js";

export type Dims = readonly number[];

/** Where a tensor's elements lie within its storage. The padding of a packed dtype's rows counts as elements. */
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
  /** What C++ must know of plain numbers that take the dtype of the operands beside them; 0 for any others. */
  readonly weakness: number;
}

export const UNKNOWN_CAPACITY = -1;

/**
 * How the caller gave a tensor.
 * - `flat`: a bare typed array.
 * - `numbers`: JavaScript's own values, with no dtype. They were copied.
 * - `copied`: anything else that had to be copied.
 * - `shared`: a strided output in a shared buffer, whose gaps another thread may be writing.
 */
export type Form = "described" | "flat" | "numbers" | "copied" | "shared";

/** A tensor in the one form that the rest of the package works with. It has `data` or an `address`. */
export interface Operand extends Layout {
  data: Data | undefined;
  weakness: number;
  form: Form;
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
  weakness = 0,
): Operand {
  return { type, shape, strides, offset, capacity, address, weakness, data, form };
}

export function dense(type: ElementType, shape: Dims, data?: Data, form?: Form, address?: number): Operand {
  return operand(type, shape, undefined, 0, denseCapacity(type, shape), data, form, address);
}

/** The same storage, seen another way. */
export function viewOf(base: Layout, shape: Dims, strides: Dims | undefined, offset: number): Operand {
  const { data, form } = base as Partial<Operand>;
  const kept = form === "flat" ? undefined : form;
  return operand(base.type, shape, strides, offset, base.capacity, data, kept, base.address, base.weakness);
}

/** The caller's lists may change after the call, and its data must not be kept alive. */
export function snapshot({ type, shape, strides, offset, capacity, form, address, weakness }: Operand): Operand {
  return operand(type, shape.slice(), strides?.slice(), offset, capacity, undefined, form, address, weakness);
}

/** Whether the operand's data is the package's own copy, which the caller cannot change or see. */
export function isCopy({ form }: Operand): boolean {
  return form === "numbers" || form === "copied";
}

/** Whether an array that was read earlier has been neither detached nor shrunk since. */
export function isIntact({ data, capacity, type }: Operand): boolean {
  return (data?.length ?? 0) >= capacity * type.parts;
}

export function countOf(shape: Dims): number {
  let count = 1;
  for (let axis = 0; axis < shape.length; axis++) count *= shape[axis] as number;
  return count;
}

/** With the rows, which run along `rowAxis`, filled up to whole bytes. */
export function paddedShape(type: ElementType, shape: Dims, rowAxis = shape.length - 1): Dims {
  if (type.bytes >= 1) return shape;
  const padded = (extent: number) => Math.ceil(extent * type.bytes) / type.bytes;
  return shape.length === 0 ? [padded(1)] : shape.map((extent, axis) => (axis === rowAxis ? padded(extent) : extent));
}

export function denseCapacity(type: ElementType, shape: Dims): number {
  return countOf(paddedShape(type, shape));
}

export function denseBytes({ type, shape }: Layout): number {
  return denseCapacity(type, shape) * type.bytes;
}

function denseStrides(type: ElementType, shape: Dims): Dims {
  const padded = paddedShape(type, shape);
  const strides = shape.slice();
  for (let axis = shape.length - 1, stride = 1; axis >= 0; stride *= padded[axis--] as number) strides[axis] = stride;
  return strides;
}

export function stridesOf({ type, shape, strides }: Layout): Dims {
  return strides ?? denseStrides(type, shape);
}

export function isContiguous({ type, shape, strides }: Layout): boolean {
  if (!strides || shape.includes(0)) return true;
  return denseStrides(type, shape).every((stride, axis) => shape[axis] === 1 || strides[axis] === stride);
}

export interface Axis {
  readonly index: number;
  readonly extent: number;
  readonly stride: number;
}

/** The axes along which the address changes, in the tensor's order. */
export function movingAxes(layout: Layout): Axis[] {
  const strides = stridesOf(layout);
  const axes: Axis[] = [];
  for (let index = 0; index < strides.length; index++) {
    const [extent, stride] = [layout.shape[index] as number, strides[index] as number];
    if (extent > 1 && stride !== 0) axes.push({ index, extent, stride });
  }
  return axes;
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

/** Lists of numbers are equal item by item, NaN and the sign of zero included. */
export function sameNumbers(a: Dims | undefined, b: Dims | undefined): boolean {
  if (a === b) return true;
  if (a === undefined || b === undefined || a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false;
  return true;
}

/** Whether the two would be one layout if they were in the same place. */
export function sameArrangement(a: Layout, b: Layout): boolean {
  return (
    a.type === b.type && a.weakness === b.weakness && sameNumbers(a.shape, b.shape) && sameNumbers(a.strides, b.strides)
  );
}

export function samePlace(a: Layout, b: Layout): boolean {
  return a.offset === b.offset && a.capacity === b.capacity && a.address === b.address;
}
