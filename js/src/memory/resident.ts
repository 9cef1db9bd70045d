import { readStrides, readTensor } from "../arguments/inputs.js";
import { Values } from "../arguments/values.js";
import { HeapWindow } from "../backend/runtime.js";
import type { Instance } from "../execution/instance.js";
import { type Data, type DataOf, type DType, type ElementType, holds } from "../tensors/dtypes.js";
import { refuse } from "../tensors/errors.js";
import {
  type Dims,
  dense,
  denseCapacity,
  isContiguous,
  type Operand,
  operand,
  sameNumbers,
  UNKNOWN_CAPACITY,
  viewOf,
} from "../tensors/operand.js";
import type { Resident, Tensor } from "../tensors/types.js";
import { aliasDispose, Handle } from "./handle.js";

export class ResidentTensor extends Handle implements Resident {
  readonly dtype: DType;
  readonly shape: Dims;
  readonly #instance: Instance;
  readonly #tensor: Operand;
  /** Only a contiguous tensor can be seen as one array. */
  readonly #window: HeapWindow | undefined;

  private constructor(instance: Instance, tensor: Operand) {
    super(instance, { blocks: [tensor.address] }, tensor);
    const { type, shape } = tensor;
    this.dtype = type.name;
    this.shape = Object.freeze([...shape]);
    this.#instance = instance;
    this.#tensor = tensor;
    if (isContiguous(tensor))
      this.#window = new HeapWindow(instance.runtime, type.array, denseCapacity(type, shape) * type.parts);
    Object.freeze(this);
  }

  /** A dense tensor that holds zeros, or else a copy of `contents`. */
  static create(instance: Instance, call: string, type: ElementType, shape: Dims, contents?: Operand): ResidentTensor {
    instance.checkLayout(call, operand(type, shape, undefined, 0, UNKNOWN_CAPACITY, undefined));
    const address = instance.runtime.allocate(call, denseCapacity(type, shape) * type.bytes);
    const resident = new ResidentTensor(instance, dense(type, [...shape], undefined, "described", address));
    try {
      if (contents) resident.#fill(call, contents);
      else new Uint8Array(instance.runtime.heap.buffer, address, denseCapacity(type, shape) * type.bytes).fill(0);
    } catch (error) {
      resident.dispose();
      throw error;
    }
    return resident;
  }

  /** A view whose layout is known to be sound. */
  static viewing(instance: Instance, view: Operand): ResidentTensor {
    return new ResidentTensor(instance, view);
  }

  write(source: unknown): this {
    Handle.enter(this, "write");
    const read = new Values("write", this.#instance);
    const { type, shape } = this.#tensor;
    let contents = readTensor(read, source, "the source");
    if (contents.form === "flat") {
      const length = denseCapacity(type, shape) * type.parts;
      if (!holds(contents.type, type)) read.expected("the source", source, `a ${type.array.name}, or a tensor object`);
      if (contents.capacity !== length) read.refuse(`the source has length ${contents.capacity}; expected ${length}`);
      contents = dense(type, shape, contents.data);
    } else if (contents.shape.length > 0 && !sameNumbers(contents.shape, shape)) {
      read.refuse(`the source has shape [${contents.shape.join(", ")}]; expected [${shape.join(", ")}]`);
    }
    this.#fill("write", contents);
    return this;
  }

  read(): Tensor {
    Handle.enter(this, "read");
    const { type, shape } = this.#tensor;
    const data = this.#window
      ? new type.array(this.#elements(this.#window))
      : this.#instance.copy("read", this.#tensor).data;
    return { data: data as DataOf[DType], shape: shape.slice(), dtype: type.name };
  }

  borrow<Result>(use: (data: DataOf[DType]) => Result): Result {
    Handle.enter(this, "borrow");
    if (typeof use !== "function") new Values("borrow", this.#instance).expected("the callback", use, "a function");
    if (!this.#window) refuse("borrow", "the tensor is not contiguous; borrow the one that it is a view of");
    const { runtime } = this.#instance;
    runtime.barrier = "no call is allowed inside the callback of borrow";
    try {
      return use(this.#elements(this.#window) as DataOf[DType]);
    } finally {
      runtime.barrier = undefined;
    }
  }

  view(layout: unknown): ResidentTensor {
    Handle.enter(this, "view");
    const read = new Values("view", this.#instance);
    const given = read.record(layout, "layout", ["shape", "strides", "offset"]);
    const shape = [...read.integers(given.shape, "layout.shape")];
    const strides = readStrides(read, given.strides, shape, "layout")?.slice();
    const offset = read.integer(
      this.#tensor.offset + read.integer(given.offset ?? 0, "layout.offset"),
      "layout.offset",
    );
    const view = viewOf(this.#tensor, shape, strides, offset);
    this.#instance.checkLayout("view", view);
    return new ResidentTensor(this.#instance, view);
  }

  #elements(window: HeapWindow): Data {
    const { address, offset, type } = this.#tensor;
    return window.at(window.length > 0 ? address + offset * type.bytes : address);
  }

  #fill(call: string, contents: Operand): void {
    const { data, type, strides, offset } = contents;
    const window = this.#window;
    const isImage =
      type === this.#tensor.type &&
      !strides &&
      offset === 0 &&
      denseCapacity(type, contents.shape) === contents.capacity;
    if (window && isImage && data?.length === window.length) this.#elements(window).set(data);
    else this.#instance.copy(call, contents, this.#tensor);
  }
}
aliasDispose(ResidentTensor.prototype);
