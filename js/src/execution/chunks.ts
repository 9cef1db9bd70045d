// Cuts a large call into pieces that pass through WebAssembly memory while they are still in the cache.
import type { Cut } from "../backend/request.js";
import {
  countOf,
  denseBytes,
  isContiguous,
  type Layout,
  movingAxes,
  type Slots,
  stridesOf,
  viewOf,
} from "../tensors/operand.js";

/** The bytes of all of a piece's operands together. */
const PIECE_BYTES = 256 * 1024;
/** A call this small is quicker in one go. */
const WHOLE_BYTES = 3 * PIECE_BYTES;
/** Pieces are cut at multiples of this where they can be, which leaves kernels no tails. */
const GRAIN = 64;
/** A piece is at least this many times the size of what every piece reads anew, such as a product's weights. */
const OWN_TO_SHARED = 4;

/** A call's loop, cut along `axis` into pieces of `length`, and one index at a time along the axes before it. */
export class Chunks {
  private constructor(
    readonly cut: Cut,
    readonly layouts: Slots<Layout>,
    readonly axis: number,
    readonly length: number,
  ) {}

  /** Undefined if the call is better left whole. `staged` are the slots that pass through JavaScript's arrays. */
  static of(cut: Cut, layouts: Slots<Layout>, staged: readonly number[], threads: number): Chunks | undefined {
    const stagedBytes = (all: Slots<Layout>) => staged.reduce((sum, slot) => sum + denseBytes(all[slot] as Layout), 0);
    // Threads need enough work in each piece to repay their waking.
    const scale = threads > 1 ? Math.min(4 * threads, 16) : 1;
    if (stagedBytes(layouts) <= WHOLE_BYTES * scale) return undefined;
    if (!staged.every((slot) => isRowMajor(layouts[slot] as Layout))) return undefined;
    if (layouts.some((layout) => layout?.shape.includes(0) && layout.shape.length > 1)) return undefined;
    if (cut.needsContiguous && !layouts.every((layout) => !layout || isContiguous(layout))) return undefined;

    const axes = cuttableAxes(cut, layouts);
    for (let axis = 0; axis < axes; axis++) {
      const extent = cut.shape[axis] as number;
      const inner = countOf(cut.shape.slice(axis + 1));
      const single = new Chunks(cut, layouts, axis, 1);
      const budget = Math.max(PIECE_BYTES * scale, cut.isElementwise ? 0 : OWN_TO_SHARED * single.#sharedBytes());
      const moving = single.layoutsOf(1).map((layout, slot) => (single.#step(slot, axis) ? layout : undefined));
      const unit = staged.reduce((sum, slot) => sum + (moving[slot] ? denseBytes(moving[slot]) : 0), 0);
      const fit = Math.floor(budget / (unit || stagedBytes(single.layoutsOf(1))));
      if (axis < axes - 1 && (extent === 1 || (fit === 0 && inner > cut.leastIterations))) continue;
      const least = Math.ceil(cut.leastIterations / inner);
      const length = Math.min(Math.max(fit > GRAIN ? fit - (fit % GRAIN) : fit, least), extent);
      return countOf(cut.shape.slice(0, axis + 1)) >= 2 * length ? new Chunks(cut, layouts, axis, length) : undefined;
    }
    return undefined;
  }

  /** The last piece of each row also takes what is left over, so that none is short. */
  get lastLength(): number {
    return this.length + ((this.cut.shape[this.axis] as number) % this.length);
  }

  /** The operands of the first piece, if it had `length`. */
  layoutsOf(length: number): Slots<Layout> {
    return this.layouts.map((layout, slot) => {
      if (!layout) return undefined;
      const shape = layout.shape.map((extent, own) => {
        const axis = own + (this.cut.firstAxes[slot] as number);
        if (axis < 0 || axis > this.axis || extent === 1) return extent;
        return (extent / (this.cut.shape[axis] as number)) * (axis < this.axis ? 1 : length);
      });
      return viewOf(layout, shape, stridesOf(layout), layout.offset);
    });
  }

  /** Whether each piece holds the same indices of two operands of one shape. */
  walksTogether(a: number, b: number): boolean {
    return this.cut.firstAxes[a] === this.cut.firstAxes[b];
  }

  /** Visits each piece with its operands' distances from those of the first, in elements. */
  each(visit: (shifts: readonly number[], isLast: boolean) => void): void {
    const walk = (axis: number, base: readonly number[]): void => {
      const extent = this.cut.shape[axis] as number;
      const length = axis < this.axis ? 1 : this.length;
      const steps = base.map((_, slot) => this.#step(slot, axis));
      for (let index = 0; index + length <= extent; index += length) {
        const shifts = base.map((shift, slot) => shift + index * (steps[slot] as number));
        if (axis < this.axis) walk(axis + 1, shifts);
        else visit(shifts, extent - index < 2 * length);
      }
    };
    walk(
      0,
      this.layouts.map(() => 0),
    );
  }

  /** How far one index along an axis of the loop moves an operand, whose own axis may be a multiple of that. */
  #step(slot: number, axis: number): number {
    const layout = this.layouts[slot];
    const own = axis - (this.cut.firstAxes[slot] as number);
    const extent = layout?.shape[own] ?? 1;
    if (!layout || extent === 1) return 0;
    return (stridesOf(layout)[own] as number) * (extent / (this.cut.shape[axis] as number));
  }

  #sharedBytes(): number {
    const shared = this.layoutsOf(1).filter((_, slot) => this.#step(slot, this.axis) === 0);
    return shared.reduce((sum, layout) => sum + (layout ? denseBytes(layout) : 0), 0);
  }
}

/** The axes before the first that a packed operand's rows run along. */
function cuttableAxes({ shape, firstAxes }: Cut, layouts: Slots<Layout>): number {
  const rowAxes = layouts.map((layout, slot) =>
    layout && layout.type.bytes < 1 ? (firstAxes[slot] as number) + layout.shape.length - 1 : shape.length,
  );
  return rowAxes.reduce((least, axis) => (axis >= 0 ? Math.min(least, axis) : least), shape.length);
}

/** Whether a piece lies together in memory. That of a transposed tensor would have to be gathered from all over it. */
function isRowMajor(layout: Layout): boolean {
  const strides = movingAxes(layout).map(({ stride }) => Math.abs(stride));
  return strides.every((stride, axis) => stride >= (strides[axis + 1] ?? 0));
}
