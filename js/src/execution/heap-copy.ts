import { HeapWindow, type Runtime } from "../backend/runtime.js";
import type { Data } from "../tensors/dtypes.js";
import {
  type Axis,
  denseCapacity,
  type Layout,
  movingAxes,
  type Operand,
  operand,
  paddedShape,
  stridesOf,
  viewOf,
} from "../tensors/operand.js";

/** Gaps are copied along with a tensor while that moves at most this many times the bytes that it needs. */
const MAX_WASTE = 4;
/** Below this many bytes, a loop is quicker than making a subarray. */
const SHORT_RUN = 128;

/** A tensor as runs of consecutive elements, packed one after another. A dense tensor is one run. */
export interface Packing {
  readonly strides: number[];
  /** Where element (0, ..., 0) then lies. */
  origin: number;
  capacity: number;
  run: number;
  hasGaps: boolean;
  /** The axes that lead from run to run, outermost first. */
  readonly loops: Axis[];
}

/** How a tensor in a JavaScript array gets into WebAssembly memory, or out of it. No value is converted here. */
export class HeapCopy {
  /** The layout that C++ sees. */
  readonly staged: Layout;
  readonly bytes: number;
  /** An output with gaps must be copied in too, so that they go back as they were. */
  readonly hasGaps: boolean;
  readonly #window: HeapWindow;
  readonly #origin: number;
  readonly #run: number;
  readonly #loops: readonly Axis[];

  constructor(runtime: Runtime, layout: Layout, isOutput: boolean) {
    const { type, shape, weakness } = layout;
    const count = denseCapacity(type, shape);
    const packing = layout.strides && count > 0 ? pack(layout, isOutput) : undefined;
    const capacity = packing?.capacity ?? count;
    this.#origin = packing?.origin ?? 0;
    this.#run = packing?.run ?? count;
    this.#loops = packing?.loops ?? [];
    this.#window = new HeapWindow(runtime, type.array, capacity * type.parts);
    this.staged = operand(type, shape, packing?.strides, this.#origin, capacity, undefined, undefined, 0, weakness);
    this.bytes = capacity * type.bytes;
    this.hasGaps = packing?.hasGaps ?? false;
  }

  /** `offset` is the place in `data` of element (0, ..., 0). */
  copyIn(data: Data, offset: number, address: number): void {
    const view = this.#window.at(address);
    if (this.#loops.length > 0) this.#copyRuns(data, offset, view, true);
    else if (data.length === this.#window.length) view.set(data);
    else view.set(data.subarray(this.#start(offset), this.#start(offset) + view.length));
  }

  copyOut(data: Data, offset: number, address: number): void {
    const view = this.#window.at(address);
    if (this.#loops.length > 0) this.#copyRuns(data, offset, view, false);
    else if (this.bytes > 0) data.set(view, this.#start(offset));
  }

  /** A dense output as a new array, which unlike an empty one need not be cleared first. */
  copyToNew(address: number): Data {
    return new this.staged.type.array(this.#window.at(address));
  }

  #start(offset: number): number {
    return (offset - this.#origin) * this.staged.type.parts;
  }

  #copyRuns(data: Data, offset: number, view: Data, inward: boolean): void {
    // Integers, because a NaN may lose bits on its way through a number.
    const { bytes } = this.staged.type;
    const Words = bytes <= 1 ? Uint8Array : bytes === 2 ? Uint16Array : Int32Array;
    const wordsOf = ({ buffer, byteOffset, byteLength }: Data) =>
      new Words(buffer as ArrayBuffer, byteOffset, byteLength / Words.BYTES_PER_ELEMENT);
    const [outside, inside] = [wordsOf(data), wordsOf(view)];
    const scale = bytes / Words.BYTES_PER_ELEMENT;
    const run = this.#run * scale;
    let packed = 0;

    const walk = (depth: number, place: number): void => {
      const { extent, stride } = this.#loops[depth] as Axis;
      const step = stride * scale;
      if (depth < this.#loops.length - 1) {
        for (let i = 0; i < extent; i++) walk(depth + 1, place + i * step);
        return;
      }
      if (inward) copyRow(outside, place, step, inside, packed, run, run, extent);
      else copyRow(inside, packed, run, outside, place, step, run, extent);
      packed += run * extent;
    };
    walk(0, (offset - this.#origin) * scale);
  }
}

/** Makes one run of as many of the innermost axes as lie close together. The others become loops. */
export function pack(layout: Layout, isOutput: boolean): Packing {
  const { type, shape } = layout;
  const strides = [...stridesOf(layout)];
  const packing: Packing = { strides, origin: 0, capacity: 1, run: 1, hasGaps: false, loops: [] };
  let needed = 1;
  for (const axis of movingAxes(inWholeBytes(layout)).sort((a, b) => Math.abs(a.stride) - Math.abs(b.stride))) {
    const reach = (axis.extent - 1) * Math.abs(axis.stride);
    // An output's gaps cost two copies, which only very short runs repay.
    const mayHaveGaps = !isOutput || ((layout as Operand).form !== "shared" && needed * type.bytes < SHORT_RUN);
    needed *= axis.extent;
    const room = mayHaveGaps || packing.hasGaps ? needed * MAX_WASTE : needed;
    if (packing.loops.length === 0 && packing.run + reach <= room) {
      packing.capacity = packing.run += reach;
      packing.hasGaps = packing.run > needed;
      if (axis.stride < 0) packing.origin += reach;
    } else {
      packing.loops.unshift(axis);
      if (axis.index < shape.length) strides[axis.index] = packing.capacity;
      packing.capacity *= axis.extent;
    }
  }
  return packing;
}

/** A packed tensor with the padding of its rows. They run along the axis of stride 1, or else along the last. */
function inWholeBytes(layout: Layout): Layout {
  const { type, shape, offset } = layout;
  if (type.bytes >= 1) return layout;
  const strides = [...stridesOf(layout)];
  const row = movingAxes(layout).find(({ stride }) => stride === 1)?.index ?? Math.max(shape.length - 1, 0);
  strides[row] = 1;
  return viewOf(layout, paddedShape(type, shape, row), strides, offset);
}

type Words = Uint8Array | Uint16Array | Int32Array;

function copyRow(
  source: Words,
  from: number,
  fromStep: number,
  target: Words,
  to: number,
  toStep: number,
  run: number,
  count: number,
): void {
  const long = run * source.BYTES_PER_ELEMENT >= SHORT_RUN;
  for (let left = count; left > 0; left--, from += fromStep, to += toStep) {
    if (long) target.set(source.subarray(from, from + run), to);
    else for (let i = 0; i < run; i++) target[to + i] = source[from + i] as number;
  }
}
