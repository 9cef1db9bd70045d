// A row's input, described but not yet made: `f32(200, 384).transposed()`.
import { type DType, isComplex, isInteger, partsOf } from "./dtypes.ts";
import { randomStream } from "./random.ts";
import { count, type Operators, type Tensor } from "./tensor.ts";

/** Inputs repeat after this many numbers, so that large ones are quick to make. A prime aligns with no axis. */
const PERIOD = 1_048_573;

type Step = (ops: Operators, x: Tensor) => unknown;

export class Operand {
  readonly dtype: DType;
  /** As it is stored. */
  shape: number[];
  name: string;
  range: [number, number];
  /** Whether it stays in each library's own memory even in a plain call, as weights do. */
  isResident = false;
  isSymmetric = false;
  /** Before the timing. */
  prepare: Step = (_, x) => x;
  /** As part of the work: a peer without views must copy. */
  view: Step = (_, x) => x;
  /** What a plain call is given. */
  form: Step = (_, x) => x;

  constructor(dtype: DType, shape: number[]) {
    this.dtype = dtype;
    this.shape = shape;
    this.name = `${dtype} ${shape.join("x") || "scalar"}`;
    const reach = isInteger(dtype) ? 100 : 4;
    this.range = dtype === "bool" ? [0, 2] : [dtype.startsWith("u") ? 0 : -reach, reach];
  }

  #with(label: string, changes: Partial<Operand>): Operand {
    return Object.assign(new Operand(this.dtype, []), this, { name: `${this.name} ${label}`.trim() }, changes);
  }

  within(low: number, high: number): Operand {
    return this.#with("", { range: [low, high] });
  }

  positive(): Operand {
    return this.within(isInteger(this.dtype) ? 1 : 0.01, this.range[1]);
  }

  resident(): Operand {
    return this.#with("", { isResident: true });
  }

  /** Symmetric and positive definite. */
  symmetric(): Operand {
    return this.#with("", { isSymmetric: true });
  }

  compressed(dtype: DType): Operand {
    return this.#with("", {
      name: `${dtype} codes ${this.shape.join("x")}`,
      prepare: (ops, x) => ops.compress(x, { dtype }),
    });
  }

  /** The same shape, with its axes stored in `order`, outermost first. */
  #storedAs(label: string, order: number[]): Operand {
    const axes = order.map((_, axis) => order.indexOf(axis));
    return this.#with(label, {
      shape: order.map((axis) => this.shape[axis]),
      view: (ops, x) => ops.transpose(x, axes),
    });
  }

  transposed(): Operand {
    const axes = [...this.shape.keys()];
    return this.#storedAs("transposed", [...axes.slice(0, -2), ...axes.slice(-2).reverse()]);
  }

  channelsLast(): Operand {
    return this.#storedAs("channels-last", [0, ...[...this.shape.keys()].slice(2), 1]);
  }

  /** The start of each row of `length` elements. */
  paddedTo(length: number): Operand {
    const slice = { axis: -1, end: this.shape.at(-1) };
    return this.#with(`of ${length}`, { shape: this.shape.with(-1, length), view: (ops, x) => ops.slice(x, slice) });
  }

  /** Every `step`th element of the last axis; backwards if it is negative. */
  stepped(step: number): Operand {
    const shape = this.shape.with(-1, count(this.shape.slice(-1)) * Math.abs(step));
    return this.#with(`step ${step}`, { shape, view: (ops, x) => ops.slice(x, { axis: -1, step }) });
  }

  /** One of JavaScript's other ways to hold a tensor. */
  heldAs(label: string, form: Step): Operand {
    return this.#with(`as ${label}`, { form });
  }

  /** A tensor, or a compressed one. */
  make(ops: Operators, seed: number): unknown {
    const { dtype, shape, range } = this;
    const random = randomStream(seed);
    const data = new Float32Array(count(shape) * partsOf(dtype));
    const round = isInteger(dtype) || dtype === "bool" ? Math.floor : Math.fround;
    for (let i = 0; i < Math.min(data.length, PERIOD); i++)
      data[i] = round(range[0] + (range[1] - range[0]) * random());
    for (let done = PERIOD; done < data.length; done *= 2) data.copyWithin(done, 0, done);
    if (this.isSymmetric) makePositiveDefinite(data, shape[shape.length - 1]);
    const drawn: Tensor = { data, shape, dtype: isComplex(dtype) ? "complex64" : "float32" };
    return this.prepare(ops, dtype === drawn.dtype ? drawn : ops.cast(drawn, dtype));
  }
}

function makePositiveDefinite(matrices: Float32Array, n: number): void {
  // More than the largest eigenvalue of a symmetric matrix with entries drawn from [-4, 4].
  const shift = 8 * Math.sqrt(n) + 4;
  for (let at = 0; at < matrices.length; at += n * n) {
    for (let i = 0; i < n; i++) {
      for (let j = 0; j < i; j++) matrices[at + j * n + i] = matrices[at + i * n + j];
      matrices[at + i * n + i] += shift;
    }
  }
}

export const isOperand = (value: unknown): value is Operand => value instanceof Operand;

export const of = (dtype: DType, ...shape: number[]): Operand => new Operand(dtype, shape);
export const f32 = (...shape: number[]): Operand => of("float32", ...shape);
export const f64 = (...shape: number[]): Operand => of("float64", ...shape);
export const f16 = (...shape: number[]): Operand => of("float16", ...shape);
export const bf16 = (...shape: number[]): Operand => of("bfloat16", ...shape);
export const u8 = (...shape: number[]): Operand => of("uint8", ...shape);
export const i32 = (...shape: number[]): Operand => of("int32", ...shape);
