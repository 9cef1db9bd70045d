// Cuts a large call into pieces that pass through WebAssembly memory while they are still in the cache.
import {
  countOf,
  type Dims,
  isContiguous,
  type Layout,
  movingAxes,
  type Slots,
  stridesOf,
  viewOf,
} from "./tensors/operand.js";

/** The bytes of all of a piece's operands together. */
const PIECE_BYTES = 256 * 1024;
/** A call this small is quicker in one go. */
const WHOLE_BYTES = 3 * PIECE_BYTES;
/** Pieces are cut at multiples of this where they can be, which leaves kernels no tails. */
const GRAIN = 64;
/** C++ takes other paths for batches shorter than this, and they round differently. */
const LEAST_BATCH = 17;

/** The part of an operator's work that is a plain loop: no iteration reads or writes what another does. */
export interface Loop {
  readonly shape: Dims;
  /** For each operand, the loop's axis that its first axis runs along, where that is not the first. */
  readonly firstAxes?: readonly number[];
  /** Whether an iteration rounds a sum. Its bits are then those of the whole only in a long, contiguous piece. */
  readonly isBatch?: boolean;
}

/** A loop, cut along `axis` into pieces of `length`, and one index at a time along the axes before it. */
export class Pieces {
  /** For each operand, how far one index along each of the loop's axes moves it. */
  readonly #strides: Dims[];

  private constructor(
    readonly loop: Loop,
    readonly layouts: Slots<Layout>,
    readonly axis: number,
    readonly length: number,
  ) {
    this.#strides = layouts.map((layout, slot) =>
      loop.shape.map((_, axis) => {
        const own = axis - (loop.firstAxes?.[slot] ?? 0);
        return layout && (layout.shape[own] ?? 1) > 1 ? (stridesOf(layout)[own] as number) : 0;
      }),
    );
  }

  /** Undefined if the call is better left whole. `staged` are the slots that pass through JavaScript's arrays. */
  static cut(findLoop: () => Loop, layouts: Slots<Layout>, staged: number[], threads: number): Pieces | undefined {
    const bytesOf = (all: Slots<Layout>) =>
      staged.reduce((sum, slot) => sum + countOf((all[slot] as Layout).shape) * (all[slot] as Layout).type.bytes, 0);
    // Threads need enough work in each piece to repay their waking.
    const scale = threads > 1 ? Math.min(4 * threads, 16) : 1;
    if (bytesOf(layouts) <= WHOLE_BYTES * scale || !staged.every((slot) => isRowMajor(layouts[slot] as Layout))) return;
    if (layouts.some((layout) => layout?.shape.includes(0) && layout.shape.length > 1)) return;

    const loop = findLoop();
    if (loop.isBatch && !layouts.every((layout) => !layout || isContiguous(layout))) return;
    const least = loop.isBatch ? LEAST_BATCH : 1;
    for (const [axis, extent] of loop.shape.entries()) {
      const inner = countOf(loop.shape.slice(axis + 1));
      const fit = Math.floor((PIECE_BYTES * scale) / bytesOf(new Pieces(loop, layouts, axis, 1).layoutsOf(1)));
      if (fit === 0 && inner > least) continue;
      const length = Math.min(Math.max(fit > GRAIN ? fit - (fit % GRAIN) : fit, Math.ceil(least / inner)), extent);
      return countOf(loop.shape.slice(0, axis + 1)) >= 2 * length ? new Pieces(loop, layouts, axis, length) : undefined;
    }
    return undefined;
  }

  /** The last piece of each row also takes what is left over, so that none is short. */
  get lastLength(): number {
    return this.length + ((this.loop.shape[this.axis] as number) % this.length);
  }

  /** The operands of the first piece, if it had `length`. */
  layoutsOf(length: number): Slots<Layout> {
    return this.layouts.map((layout, slot) => {
      if (!layout) return undefined;
      const cut = this.axis - (this.loop.firstAxes?.[slot] ?? 0);
      const shape = layout.shape.map((extent, axis) =>
        axis > cut ? extent : Math.min(extent, axis < cut ? 1 : length),
      );
      return viewOf(layout, shape, stridesOf(layout), layout.offset);
    });
  }

  /** Visits each piece with its operands' distances from those of the first, in elements. */
  each(visit: (shifts: readonly number[], isLast: boolean) => void): void {
    const walk = (axis: number, base: readonly number[]): void => {
      const extent = this.loop.shape[axis] as number;
      const step = axis < this.axis ? 1 : this.length;
      for (let index = 0; index + step <= extent; index += step) {
        const shifts = base.map((shift, slot) => shift + index * (this.#strides[slot]?.[axis] as number));
        if (axis < this.axis) walk(axis + 1, shifts);
        else visit(shifts, extent - index < 2 * step);
      }
    };
    walk(
      0,
      this.layouts.map(() => 0),
    );
  }
}

/** Whether a piece lies together in memory. That of a transposed tensor would have to be gathered from all over it. */
function isRowMajor(layout: Layout): boolean {
  const strides = movingAxes(layout).map(({ stride }) => Math.abs(stride));
  return strides.every((stride, axis) => stride >= (strides[axis + 1] ?? 0));
}
