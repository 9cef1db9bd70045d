import { BY_CODE, type Data, type DataConstructor, type ElementType, FLOAT64 } from "../tensors/dtypes.js";
import { OpError, OUT_OF_MEMORY, refuse, type Status } from "../tensors/errors.js";
import { type Dims, dense, type Layout, type Slots } from "../tensors/operand.js";
import type { Native, PlannerName } from "./native.js";

/** The longest list that a request may hold. C++ refuses far shorter ones, and says why. */
export const MAX_LIST = 64;
/** WebAssembly memory ends here, a page short of 4 GiB. */
export const MAX_BYTES = 2 ** 32 - 2 ** 16;
export const ALIGNMENT = 64;
export const NONE = Number.NaN;

const MAILBOX_WORDS = 1024;
const MAX_OPERANDS = 4;

/** What phase 1 is asked. */
export interface Request {
  readonly operands: Slots<Layout>;
  /** The dtype that the caller wants for the last operand. */
  readonly asked?: ElementType | undefined;
  readonly parameters: Dims;
}

/** What phase 1 answers. */
export interface Reply {
  readonly executor: number;
  readonly workspaceSize: number;
  /** The dtype and shape of every operand that takes part, inferred outputs among them. */
  readonly operands: Slots<Layout>;
}

/** A typed array over WebAssembly memory, made again only when it has moved or growth has detached it. */
export class Window {
  #view: Data | undefined;
  #buffer: ArrayBufferLike | undefined;
  #address = 0;

  constructor(
    readonly runtime: Runtime,
    readonly array: DataConstructor,
    readonly length: number,
  ) {}

  at(address: number): Data {
    if (this.#address !== address || this.#buffer !== this.runtime.buffer) {
      this.#buffer = this.runtime.buffer;
      this.#address = address;
      this.#view = new this.array(this.#buffer, address, this.length);
    }
    return this.#view as Data;
  }
}

/** One instance of the module: its two phases and its memory. src/bindings/mailbox.h gives the order of the words. */
export class Runtime {
  /** Phase 2. The module has so many properties that engines look each one up slowly. */
  readonly run: Native["run"];
  /** The memory, fetched again after whatever may grow it. */
  buffer: ArrayBufferLike;
  /** Set while a callback holds a view of the memory. */
  lent = false;
  readonly #mailbox: Window;

  constructor(
    readonly native: Native,
    readonly threads: number,
    readonly log: ((line: string) => void) | undefined,
  ) {
    this.run = native.run;
    this.buffer = native.wasmMemory.buffer;
    this.#mailbox = new Window(this, FLOAT64.array, MAILBOX_WORDS);
  }

  configure(soc: string): void {
    const name = new TextEncoder().encode(soc.slice(0, MAX_LIST));
    new Uint8Array(this.buffer, this.native.mailbox).set(name);
    const status = this.native.configure(name.length, this.threads, this.log !== undefined);
    this.buffer = this.native.wasmMemory.buffer;
    if (status !== 0) this.fail("load", status);
  }

  /** Every public call starts here. */
  enter(call: string): void {
    if (this.lent) refuse(call, "no call is allowed inside the callback of borrow");
  }

  /** The last refusal's message, or the last plan's line for the log. */
  text(): string {
    return this.native.UTF8ToString(this.native.text);
  }

  /** Throws C++'s refusal under the name of the call that the user made. */
  fail(call: string, status: number): never {
    throw new OpError(this.text().replace(/^\w+/, call), status as Status);
  }

  allocate(call: string, bytes: number): number {
    const address = bytes <= MAX_BYTES ? this.native.allocate(bytes) : 0;
    this.buffer = this.native.wasmMemory.buffer;
    return address || refuse(call, `${showBytes(bytes)} do not fit in WebAssembly memory`, OUT_OF_MEMORY);
  }

  plan(call: string, planner: PlannerName, request: Request, internal: boolean): Reply {
    this.#write(request);
    const executor = this.native.plan(this.native[planner], internal);
    this.buffer = this.native.wasmMemory.buffer;
    const words = this.#words();
    let position = 0;
    const next = () => words[position++] as number;
    if (!executor) this.fail(call, next());

    const workspaceSize = next();
    const operands: (Layout | undefined)[] = [];
    while (operands.length < MAX_OPERANDS) {
      const type = BY_CODE.get(next());
      const shape: number[] = [];
      for (let rank = next(); rank > 0; rank--) shape.push(asInteger(next()));
      operands.push(type && dense(type, shape));
    }
    return { executor, workspaceSize, operands };
  }

  /** Phase 1 for its verdict and its shapes alone. */
  infer(call: string, planner: PlannerName, request: Request, internal: boolean): Slots<Layout> {
    const { executor, operands } = this.plan(call, planner, request, internal);
    this.native.destroy(executor);
    return operands;
  }

  #words(): Float64Array {
    return this.#mailbox.at(this.native.mailbox) as Float64Array;
  }

  #write({ operands, asked, parameters }: Request): void {
    const words = this.#words();
    let position = 0;
    const put = (word: number) => {
      words[position++] = word;
    };
    const putList = (list: Dims) => {
      put(list.length);
      for (const item of list) put(item);
    };

    put(operands.length);
    operands.forEach((layout, slot) => {
      put(asked && slot === operands.length - 1 ? asked.code : NONE);
      put(layout ? layout.type.code : NONE);
      if (!layout) return;
      put(layout.address);
      put(layout.capacity);
      put(layout.offset);
      putList(layout.shape);
      putList(layout.strides ?? []);
    });
    putList(parameters);
  }
}

/** Engines store a number that came from a Float64Array as a float, and so would every shape copied from it. */
function asInteger(word: number): number {
  return word === (word | 0) ? word | 0 : word;
}

export function showBytes(bytes: number): string {
  return Number.isSafeInteger(bytes) ? `${bytes} bytes` : "more than 2^53 bytes";
}
