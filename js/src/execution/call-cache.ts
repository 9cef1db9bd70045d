import type { Call } from "../arguments/signature.js";
import type { Dims } from "../tensors/operand.js";
import { type CallSite, PreparedCall } from "./prepared-call.js";

const CAPACITY = 256;

interface Entry {
  readonly hash: number;
  readonly prepared: PreparedCall;
}

/** The prepared calls that an instance made last, so that a call like an earlier one skips phase 1. */
export class CallCache {
  readonly #byHash = new Map<number, PreparedCall[]>();
  /** Oldest first. */
  #entries: Entry[] = [];

  find(site: CallSite, call: Call): PreparedCall {
    if (!site.latest?.serves(call)) site.latest = this.#lookUp(site, call);
    return site.latest;
  }

  /** Frees those of one site, or all. */
  forget(site?: CallSite): void {
    const isKept = ({ prepared }: Entry) => site !== undefined && prepared.site !== site;
    for (const entry of this.#entries) if (!isKept(entry)) this.#remove(entry);
    this.#entries = this.#entries.filter(isKept);
  }

  #lookUp(site: CallSite, call: Call): PreparedCall {
    const hash = hashOf(site, call);
    const bucket = this.#byHash.get(hash) ?? [];
    for (const known of bucket) if (known.site === site && known.serves(call)) return known;

    const prepared = new PreparedCall(site, call);
    bucket.push(prepared);
    this.#byHash.set(hash, bucket);
    if (this.#entries.push({ hash, prepared }) > CAPACITY) this.#remove(this.#entries.shift() as Entry);
    return prepared;
  }

  #remove({ hash, prepared }: Entry): void {
    const bucket = this.#byHash.get(hash) as PreparedCall[];
    bucket.splice(bucket.indexOf(prepared), 1);
    if (bucket.length === 0) this.#byHash.delete(hash);
    prepared.destroy();
  }
}

/** Small enough for engines to keep as an integer. */
const mix = (hash: number, number: number) => (Math.imul(hash, 0x9e3779b1) + (number | 0)) & 0x3fffffff;

function mixAll(start: number, numbers: Dims): number {
  let hash = start;
  for (let i = 0; i < numbers.length; i++) hash = mix(hash, numbers[i] as number);
  return hash;
}

function hashOf({ operator }: CallSite, { operands, inputCount, attrs }: Call): number {
  let hash = mixAll(operator, attrs);
  for (let slot = 0; slot < operands.length; slot++) {
    const given = operands[slot];
    if (!given) continue;
    hash = mixAll(mix(hash, given.type.code + given.weakness), given.shape);
    if (given.strides) hash = mixAll(hash, given.strides);
    if (slot >= inputCount && given.address) hash = mix(hash, given.address + given.offset);
  }
  return hash;
}
