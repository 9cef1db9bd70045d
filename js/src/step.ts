import { ALIGNMENT, type Reply, type Runtime } from "./backend/runtime.js";
import type { Route } from "./route.js";
import type { Data } from "./tensors/dtypes.js";
import type { Operand, Slots } from "./tensors/operand.js";

/** An operand that passes through the staging block, `place` bytes from its start. */
interface Staged {
  readonly slot: number;
  readonly route: Route;
  readonly place: number;
}

/** One executor, with the copies that come before and after it. They and its workspace share a staging block. */
export class Step {
  /** The size of the staging block. */
  readonly bytes: number;
  readonly workspaceSize: number;
  readonly #runtime: Runtime;
  readonly #call: string;
  readonly #executor: number;
  readonly #inputs: Staged[] = [];
  readonly #outputs: Staged[] = [];
  /** Each operand's address, as of the last run with the block at `#staging`. */
  readonly #addresses: [number, number, number, number] = [0, 0, 0, 0];
  #staging = -1;

  /** Resident and absent operands have no route. */
  constructor(runtime: Runtime, call: string, reply: Reply, routes: Slots<Route>, inputCount: number) {
    let place = Math.ceil(reply.workspaceSize / ALIGNMENT) * ALIGNMENT;
    routes.forEach((route, slot) => {
      if (!route) return;
      (slot < inputCount ? this.#inputs : this.#outputs).push({ slot, route, place });
      place += Math.ceil(route.bytes / ALIGNMENT) * ALIGNMENT;
    });
    this.bytes = place;
    this.workspaceSize = reply.workspaceSize;
    this.#runtime = runtime;
    this.#call = call;
    this.#executor = reply.executor;
  }

  /** `shifts` moves each operand within its storage, in elements. An output without storage gets a new array. */
  run(operands: Slots<Operand>, staging: number, shifts?: readonly number[]): void {
    if (shifts || staging !== this.#staging) this.#locate(operands, staging, shifts);
    for (let i = 0; i < this.#inputs.length; i++) {
      const { slot, route, place } = this.#inputs[i] as Staged;
      route.copyIn((operands[slot] as Operand).data as Data, shifts?.[slot] ?? 0, staging + place);
    }
    const addresses = this.#addresses;
    const status = this.#runtime.run(this.#executor, addresses[0], addresses[1], addresses[2], addresses[3], staging);
    if (status !== 0) this.#runtime.fail(this.#call, status);
    for (let i = 0; i < this.#outputs.length; i++) {
      const { slot, route, place } = this.#outputs[i] as Staged;
      const output = operands[slot] as Operand;
      if (output.data) route.copyOut(output.data, shifts?.[slot] ?? 0, staging + place);
      else output.data = route.copyToNew(staging + place);
    }
  }

  destroy(): void {
    this.#runtime.native.destroy(this.#executor);
  }

  #locate(operands: Slots<Operand>, staging: number, shifts: readonly number[] | undefined): void {
    operands.forEach((operand, slot) => {
      if (operand?.address) this.#addresses[slot] = operand.address + (shifts?.[slot] ?? 0) * operand.type.bytes;
    });
    for (const { slot, place } of this.#inputs) this.#addresses[slot] = staging + place;
    for (const { slot, place } of this.#outputs) this.#addresses[slot] = staging + place;
    this.#staging = staging;
  }
}
