import type { Reply } from "../backend/request.js";
import { ALIGNMENT, type Runtime } from "../backend/runtime.js";
import type { Data } from "../tensors/dtypes.js";
import type { Operand, Slots } from "../tensors/operand.js";
import type { HeapCopy } from "./heap-copy.js";

/** An operand that passes through the staging block, `place` bytes from its start. */
interface Staged {
  readonly slot: number;
  readonly copy: HeapCopy;
  readonly place: number;
}

const ADDRESS_BYTES = 4;

const aligned = (bytes: number) => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;

/**
 * One executor, with the copies that come before and after it. Its staging block holds each operand's address, then the
 * workspace, then the copies.
 */
export class StagedExecutor {
  /** The size of the staging block. */
  readonly bytes: number;
  readonly workspaceSize: number;
  readonly #runtime: Runtime;
  readonly #call: string | undefined;
  readonly #executor: number;
  readonly #inward: Staged[] = [];
  readonly #outward: Staged[] = [];
  /** For each slot, its place in the staging block, or 0. */
  readonly #places: number[] = [];

  /** Resident and absent operands have no copy. A resident one was planned with its offset moved into its address. */
  constructor(runtime: Runtime, call: string | undefined, reply: Reply, copies: Slots<HeapCopy>, inputCount: number) {
    let place = aligned(copies.length * ADDRESS_BYTES + reply.workspaceSize);
    for (let slot = 0; slot < copies.length; slot++) {
      const copy = copies[slot];
      this.#places.push(copy ? place : 0);
      if (!copy) continue;
      if (slot < inputCount || copy.hasGaps) this.#inward.push({ slot, copy, place });
      if (slot >= inputCount) this.#outward.push({ slot, copy, place });
      place += aligned(copy.bytes);
    }
    this.bytes = place;
    this.workspaceSize = reply.workspaceSize;
    this.#runtime = runtime;
    this.#call = call;
    this.#executor = reply.executor;
  }

  /** `shifts` moves each operand within its storage, in elements. An output without storage gets a new array. */
  run(operands: Slots<Operand>, block: number, shifts?: readonly number[]): void {
    const runtime = this.#runtime;
    const { heap } = runtime;
    for (let slot = 0; slot < this.#places.length; slot++) {
      const place = this.#places[slot] as number;
      const resident = place === 0 ? operands[slot] : undefined;
      heap[(block >>> 2) + slot] = resident
        ? resident.address + (resident.offset + (shifts?.[slot] ?? 0)) * resident.type.bytes
        : block + place;
    }
    for (let i = 0; i < this.#inward.length; i++) {
      const { slot, copy, place } = this.#inward[i] as Staged;
      const { data, offset } = operands[slot] as Operand;
      copy.copyIn(data as Data, offset + (shifts?.[slot] ?? 0), block + place);
    }
    const status = runtime.run(this.#executor, block);
    if (status !== 0) runtime.fail(this.#call, status);
    for (let i = 0; i < this.#outward.length; i++) {
      const { slot, copy, place } = this.#outward[i] as Staged;
      const output = operands[slot] as Operand;
      if (output.data) copy.copyOut(output.data, output.offset + (shifts?.[slot] ?? 0), block + place);
      else output.data = copy.copyToNew(block + place);
    }
  }

  destroy(): void {
    this.#runtime.native.destroy(this.#executor);
  }
}
