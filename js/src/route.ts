import { type Runtime, Window } from "./backend/runtime.js";
import type { Data } from "./tensors/dtypes.js";
import { type Axis, countOf, type Layout, movingAxes, operand, stridesOf } from "./tensors/operand.js";

/** An input's gaps are copied along with it while that moves at most this many times the bytes that it needs. */
const MAX_WASTE = 4;
/** Below this many bytes, a loop is quicker than making a subarray. */
const SHORT_RUN = 128;

/**
 * How a tensor in a JavaScript array gets into WebAssembly memory, or out of it: as runs of consecutive bytes, packed
 * one after another. A dense tensor is one run. No value is converted here.
 */
export class Route {
  /** The layout that C++ sees. */
  readonly staged: Layout;
  readonly bytes: number;
  readonly #window: Window;
  /** The first run's start and every run's length, in elements. */
  readonly #first: number;
  readonly #run: number;
  /** The axes that lead from run to run, outermost first. */
  readonly #loops: Axis[];

  constructor(runtime: Runtime, layout: Layout, isOutput: boolean) {
    const { type, shape } = layout;
    const count = countOf(shape);
    const packing = layout.strides && count > 0 ? pack(layout, isOutput) : undefined;
    const origin = packing?.origin ?? 0;
    const capacity = packing?.capacity ?? count;
    this.staged = operand(type, shape, packing?.strides, origin, capacity, undefined);
    this.bytes = capacity * type.bytes;
    this.#window = new Window(runtime, type.array, capacity * type.parts);
    this.#first = count > 0 ? layout.offset - origin : 0;
    this.#run = packing?.run ?? count;
    this.#loops = packing?.loops ?? [];
  }

  /** `shift` moves the tensor within `data`, in elements. */
  copyIn(data: Data, shift: number, address: number): void {
    const view = this.#window.at(address);
    if (this.#loops.length > 0) this.#copyRuns(data, shift, view, true);
    else if (data.length === this.#window.length) view.set(data);
    else view.set(data.subarray(this.#start(shift), this.#start(shift) + view.length));
  }

  copyOut(data: Data, shift: number, address: number): void {
    const view = this.#window.at(address);
    if (this.#loops.length > 0) this.#copyRuns(data, shift, view, false);
    else data.set(view, this.#start(shift));
  }

  /** A dense output as a new array, which unlike an empty one need not be cleared first. */
  copyToNew(address: number): Data {
    return new this.staged.type.array(this.#window.at(address));
  }

  #start(shift: number): number {
    return (this.#first + shift) * this.staged.type.parts;
  }

  #copyRuns(data: Data, shift: number, view: Data, inward: boolean): void {
    // Integers, because a NaN may lose bits on its way through a number.
    const { bytes } = this.staged.type;
    const Words = bytes === 1 ? Uint8Array : bytes === 2 ? Uint16Array : Int32Array;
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
    walk(0, (this.#first + shift) * scale);
  }
}

/** Makes one run of as many of the innermost axes as lie close together. The others become loops. */
function pack(layout: Layout, isOutput: boolean) {
  const packing = { strides: [...stridesOf(layout)], origin: 0, capacity: 1, run: 1, loops: [] as Axis[] };
  let needed = 1;
  for (const axis of movingAxes(layout).sort((a, b) => Math.abs(a.stride) - Math.abs(b.stride))) {
    const reach = (axis.extent - 1) * Math.abs(axis.stride);
    needed *= axis.extent;
    // An output's gaps are not ours to write.
    if (packing.loops.length === 0 && packing.run + reach <= needed * (isOutput ? 1 : MAX_WASTE)) {
      packing.capacity = packing.run += reach;
      if (axis.stride < 0) packing.origin += reach;
    } else {
      packing.loops.unshift(axis);
      packing.strides[axis.index] = packing.capacity;
      packing.capacity *= axis.extent;
    }
  }
  return packing;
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
