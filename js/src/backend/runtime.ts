import type { Data, DataConstructor } from "../tensors/dtypes.js";
import { MAX_BYTES, OpError, OUT_OF_MEMORY, refuse, type Status, showBytes } from "../tensors/errors.js";
import type { Layout, Slots } from "../tensors/operand.js";
import type { Native } from "./native.js";
import { type Reply, type Request, readReply, wordsFor, writeRequest } from "./request.js";

export const ALIGNMENT = 64;

/** `internal` is the package's own work, which answers to no chip and is not logged. */
export const PlanFlag = { internal: 1, inPlace: 2 } as const;

const LEAST_REQUEST_WORDS = 1024;

/** A typed array over WebAssembly memory, made again only when it has moved or the memory has grown. */
export class HeapWindow {
  #view: Data | undefined;
  #heap: Uint32Array | undefined;
  #address = 0;

  constructor(
    readonly runtime: Runtime,
    readonly array: DataConstructor,
    readonly length: number,
  ) {}

  at(address: number): Data {
    const { heap } = this.runtime;
    if (this.#address !== address || this.#heap !== heap) {
      this.#heap = heap;
      this.#address = address;
      this.#view = new this.array(heap.buffer, address, this.length);
    }
    return this.#view as Data;
  }
}

/** One instance of the module: its two phases and its memory. */
export class Runtime {
  /** Phase 2. The module has so many properties that engines look each one up slowly. */
  run: Native["_PhaseTwo"];
  /** All of the memory, fetched again after whatever may grow it. */
  heap: Uint32Array;
  /** Why no call is allowed just now. */
  barrier: string | undefined;
  #heapBytes = 0;
  #request: Float64Array;
  #native: Native | undefined;
  readonly #release: () => void;

  constructor(
    native: Native,
    release: () => void,
    readonly threads: number,
    readonly log: ((line: string) => void) | undefined,
  ) {
    this.#native = native;
    this.#release = release;
    this.run = native._PhaseTwo;
    this.#request = native.request(LEAST_REQUEST_WORDS);
    this.heap = native.heap();
  }

  /** For code that has passed `enter`. */
  get native(): Native {
    return this.#native ?? refuse("call", "the instance has been disposed");
  }

  get isDisposed(): boolean {
    return !this.#native;
  }

  configure(soc: string): void {
    const status = this.native.configure(soc, this.threads, this.log !== undefined);
    this.#followGrowth();
    if (status !== 0) this.fail("load", status);
  }

  /** Every public call starts here. */
  enter(call: string): void {
    if (this.barrier !== undefined) refuse(call, this.barrier);
  }

  /** Throws C++'s refusal, under the name of the call that the user made if there is one. */
  fail(call: string | undefined, status: number): never {
    const message = this.native.message();
    this.#followGrowth();
    throw new OpError(call ? message.replace(/^\w+/, call) : message, status as Status);
  }

  allocate(call: string, bytes: number): number {
    const address = bytes <= MAX_BYTES ? this.native.allocate(bytes) : 0;
    this.#followGrowth();
    return address || refuse(call, `${showBytes(bytes)} do not fit in WebAssembly memory`, OUT_OF_MEMORY);
  }

  /** Calls a function of the module that may allocate, as all that return strings do. */
  ask<Answer>(question: (native: Native) => Answer): Answer {
    const answer = question(this.native);
    this.#followGrowth();
    return answer;
  }

  /** `whole` is the executor that the request is a piece of. */
  plan(call: string | undefined, operator: number, request: Request, flags: number, whole = 0): Reply {
    const { native } = this;
    const words = wordsFor(request);
    if (words > this.#request.length) {
      this.#request = native.request(words);
      this.#followGrowth();
      if (words > this.#request.length) refuse(call ?? "compile", "there is no memory left", OUT_OF_MEMORY);
    }
    writeRequest(request, this.#request);
    const executor = native.plan(operator, flags, whole);
    this.#followGrowth();
    if (!executor) this.fail(call, this.#request[0] as number);
    return readReply(executor, request.operands.length, this.#request);
  }

  /** Phase 1 for its verdict and its shapes alone. */
  infer(call: string | undefined, operator: number, request: Request, flags: number): Slots<Layout> {
    const { executor, operands } = this.plan(call, operator, request, flags);
    this.native.destroy(executor);
    return operands;
  }

  /** Ends the workers, and lets go of the memory. */
  dispose(): void {
    this.#release();
    this.#native = undefined;
    this.run = () => 0;
    this.heap = new Uint32Array();
    this.#request = new Float64Array();
    this.barrier = "the instance has been disposed";
  }

  #followGrowth(): void {
    const { native } = this;
    if (native.heapBytes() === this.#heapBytes) return;
    this.#heapBytes = native.heapBytes();
    this.heap = native.heap();
    this.#request = native.request(0);
  }
}
