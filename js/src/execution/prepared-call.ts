import type { Call, Output } from "../arguments/signature.js";
import type { Reply } from "../backend/request.js";
import { PlanFlag, type Runtime } from "../backend/runtime.js";
import { holds } from "../tensors/dtypes.js";
import { checkResultSize, NULL_ARGUMENT, refuse } from "../tensors/errors.js";
import {
  dense,
  denseBytes,
  type Layout,
  type Operand,
  operand,
  type Slots,
  sameArrangement,
  sameNumbers,
  samePlace,
  snapshot,
  spanOf,
  UNKNOWN_CAPACITY,
} from "../tensors/operand.js";
import { clobbers, overlaps } from "../tensors/overlap.js";
import { Chunks } from "./chunks.js";
import { HeapCopy } from "./heap-copy.js";
import { StagedExecutor } from "./staged-executor.js";

/** One kind of call that an instance makes. */
export interface CallSite {
  readonly runtime: Runtime;
  /** The operator's index in C++. */
  readonly operator: number;
  readonly outputs: readonly Output[];
  /** The public call, for messages. */
  readonly name: string;
  /** What replaces the operator's name in the messages of C++. A compiled function keeps those of its operators. */
  readonly alias: string | undefined;
  /** The package's own work, which answers to no chip and is not logged. */
  readonly internal: boolean;
  /** What served the last plain call, and so will most likely serve the next. */
  latest: PreparedCall | undefined;
}

/** Whether outputs that the caller did not give will be resident, and whether the call may be cut. */
export interface Preparation {
  readonly isPlan?: boolean;
  readonly inOneGo?: boolean;
}

/** Phase 1 of a call, with its way through WebAssembly memory. It serves every call that has the same layouts. */
export class PreparedCall {
  /** Every operand that takes part, given or inferred. */
  readonly layouts: Slots<Layout>;
  readonly logLine: string | undefined;
  /** The size of the staging block that `run` needs. */
  readonly bytes: number;
  /** A copy of the call, without its data. */
  readonly #key: Call;
  /** Whether the plan depends on how resident operands overlap, and so on where they are. */
  readonly #isPinned: boolean;
  readonly #staged: number[] = [];
  readonly #chunks: Chunks | undefined;
  /** The whole call; or a piece, and the one that ends a row of pieces. */
  readonly #executors: StagedExecutor[] = [];
  #spans: Slots<[number, number]> | undefined;

  constructor(
    readonly site: CallSite,
    call: Call,
    { isPlan = false, inOneGo = false }: Preparation = {},
  ) {
    const { runtime } = site;
    const { inputCount, attrs, isInPlace } = call;
    const operands = call.operands.map((given) => given && snapshot(given));
    this.#key = { operands, inputCount, attrs, isInPlace };
    this.#isPinned = operands.some((given, slot) => slot >= inputCount && given?.address);

    const given = this.#shapeFlatOutputs();
    let reply: Reply | undefined = runtime.plan(site.alias, site.operator, { operands: given, attrs }, this.#flags);
    try {
      this.logLine = runtime.log && !site.internal ? runtime.ask((native) => native.message()) : undefined;
      const inferred = reply.operands;
      const layouts = given.map((layout, slot) => layout ?? inferred[slot]);
      this.layouts = layouts;
      this.#checkInferred(given);
      layouts.forEach((layout, slot) => {
        if (layout && layout.address === 0 && (given[slot] || !isPlan)) this.#staged.push(slot);
      });

      const chunks = inOneGo ? undefined : Chunks.of(reply.cut, layouts, this.#staged, runtime.threads);
      this.#chunks = chunks;
      if (chunks) {
        this.#addExecutor(chunks.layoutsOf(chunks.length), undefined, reply.executor);
        this.#addExecutor(chunks.layoutsOf(chunks.lastLength), undefined, reply.executor);
      } else if (layouts.every((layout) => !layout || (layout.offset === 0 && (layout.address || !layout.strides)))) {
        this.#addExecutor(layouts, reply);
        reply = undefined;
      } else {
        this.#addExecutor(layouts);
      }
    } catch (error) {
      this.destroy();
      throw error;
    } finally {
      if (reply) runtime.native.destroy(reply.executor);
    }
    this.bytes = Math.max((this.#executors[0] as StagedExecutor).bytes, this.#executors[1]?.bytes ?? 0);
  }

  get workspaceSize(): number {
    return Math.max(...this.#executors.map((executor) => executor.workspaceSize));
  }

  serves({ operands, attrs, isInPlace }: Call): boolean {
    const key = this.#key;
    if (operands.length !== key.operands.length) return false;
    for (let slot = 0; slot < operands.length; slot++) {
      const theirs = operands[slot];
      const ours = key.operands[slot];
      if (!theirs || !ours) {
        if (theirs !== ours) return false;
      } else if (theirs.form !== ours.form || !sameArrangement(theirs, ours)) {
        return false;
      } else if (!samePlace(theirs, ours) && !this.#canMove(slot, ours, theirs)) {
        return false;
      }
    }
    return isInPlace === key.isInPlace && sameNumbers(attrs, key.attrs);
  }

  /** Refuses outputs that overlap each other. Returns false if this goes in chunks, and `operands` must not. */
  canRunInChunks(operands: Slots<Operand>): boolean {
    const { inputCount } = this.#key;
    const chunks = this.#chunks;
    if (!chunks && operands.length === inputCount + 1) return true;
    let safe = true;
    for (let slot = inputCount; slot < operands.length; slot++) {
      const output = operands[slot];
      for (let other = 0; output && other < slot; other++) {
        const earlier = operands[other];
        if (!earlier) continue;
        if (other < inputCount) {
          safe &&= !chunks || !clobbers(this.#laidOut(output, slot), earlier, chunks.walksTogether(slot, other));
        } else if (overlaps(output, earlier)) {
          const [first, second] = [other, slot].map((which) => this.site.outputs[which - inputCount]?.name);
          refuse(this.site.name, `${first} and ${second} overlap; expected outputs apart from each other`);
        }
      }
    }
    return safe;
  }

  /** Phase 2. An output that has neither `data` nor an address is given `data`. */
  run(operands: Slots<Operand>, block: number): void {
    if (this.#chunks) this.#runChunks(this.#chunks, operands, block);
    else (this.#executors[0] as StagedExecutor).run(operands, block);
  }

  destroy(): void {
    for (const executor of this.#executors) executor.destroy();
    if (this.site.latest === this) this.site.latest = undefined;
  }

  get #flags(): number {
    return (this.site.internal ? PlanFlag.internal : 0) | (this.#key.isInPlace ? PlanFlag.inPlace : 0);
  }

  /** Whether the plan holds for an operand that lies elsewhere. If it is out of bounds, a new one will say so. */
  #canMove(slot: number, from: Layout, to: Layout): boolean {
    if (from.address === 0 ? to.address !== 0 : to.address === 0 || this.#isPinned) return false;
    this.#spans ??= this.#key.operands.map((layout) => layout && spanOf(layout));
    const span = this.#spans[slot] as [number, number];
    const distance = to.offset - from.offset;
    return span[0] + distance >= 0 && span[1] + distance <= to.capacity && Number.isInteger(distance * to.type.bytes);
  }

  #runChunks(chunks: Chunks, operands: Slots<Operand>, block: number): void {
    for (const slot of this.#staged) {
      const output = operands[slot] as Operand;
      output.data ??= new output.type.array(output.capacity * output.type.parts);
    }
    chunks.each((shifts, isLast) => (this.#executors[isLast ? 1 : 0] as StagedExecutor).run(operands, block, shifts));
  }

  #laidOut(output: Operand, slot: number): Operand {
    return output.form === "flat" ? { ...output, ...this.layouts[slot], data: output.data } : output;
  }

  /** A bare typed array takes the result's dtype and shape where they fit it. */
  #shapeFlatOutputs(): Slots<Layout> {
    const { runtime, operator, alias } = this.site;
    const { operands, inputCount, attrs } = this.#key;
    const isFlat = (slot: number) => slot >= inputCount && operands[slot]?.form === "flat";
    if (!operands.some((_, slot) => isFlat(slot))) return operands;

    const without = operands.map((given, slot) => (isFlat(slot) ? undefined : given));
    const inferred = runtime.infer(alias, operator, { operands: without, attrs }, this.#flags);
    return operands.map((given, slot) => {
      const result = inferred[slot];
      if (!given || !result || !isFlat(slot)) return given;
      if (holds(given.type, result.type) && given.capacity === result.capacity * result.type.parts) return result;
      return given.capacity === result.capacity ? dense(given.type, result.shape) : given;
    });
  }

  #checkInferred(given: Slots<Layout>): void {
    const { name, outputs } = this.site;
    const { inputCount } = this.#key;
    const hasOut = given.some((layout, slot) => layout && slot >= inputCount);
    this.layouts.forEach((layout, slot) => {
      if (!layout || given[slot]) return;
      const output = outputs[slot - inputCount];
      const key = outputs.length > 1 ? output?.name : "the result";
      const bytes = denseBytes(layout);
      checkResultSize(name, key, bytes);
      if (hasOut && bytes > 0 && !output?.isOptional) refuse(name, `out lacks ${key}`, NULL_ARGUMENT);
    });
  }

  /** Plans for the layouts that the operands will have in WebAssembly memory, unless `planned` already did. */
  #addExecutor(layouts: Slots<Layout>, planned?: Reply, whole?: number): void {
    const { runtime, operator, alias } = this.site;
    const { inputCount, attrs } = this.#key;
    const copies: (HeapCopy | undefined)[] = layouts.map(() => undefined);
    for (const slot of this.#staged) copies[slot] = new HeapCopy(runtime, layouts[slot] as Layout, slot >= inputCount);
    const inHeap = () => layouts.map((layout, slot) => copies[slot]?.staged ?? (layout && atOrigin(layout)));
    const reply = planned ?? runtime.plan(alias, operator, { operands: inHeap(), attrs }, PlanFlag.internal, whole);
    this.#executors.push(new StagedExecutor(runtime, alias, reply, copies, inputCount));
  }
}

/** With its offset moved into its address, so that an executor serves it wherever it lies. */
function atOrigin({ type, shape, strides, offset, address, weakness }: Layout): Layout {
  const origin = address && address + offset * type.bytes;
  return operand(type, shape, strides, 0, UNKNOWN_CAPACITY, undefined, undefined, origin, weakness);
}
