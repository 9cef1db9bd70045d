import { MAX_BYTES, type Reply, type Request, type Runtime, showBytes } from "./backend/runtime.js";
import type { Call, Operator } from "./operator.js";
import { overlaps, threatens } from "./overlap.js";
import { Pieces } from "./pieces.js";
import { Route } from "./route.js";
import { Step } from "./step.js";
import { holds } from "./tensors/dtypes.js";
import { NULL_ARGUMENT, OUT_OF_MEMORY, refuse } from "./tensors/errors.js";
import {
  countOf,
  dense,
  type Layout,
  type Operand,
  operand,
  type Slots,
  sameLayout,
  sameNumbers,
} from "./tensors/operand.js";

/** Who wants a program, and for what. */
export interface Purpose {
  readonly runtime: Runtime;
  readonly operator: Operator;
  /** The public call, for messages. */
  readonly name: string;
  /** The package's own work, which answers to no chip and is not logged. */
  readonly internal: boolean;
  /** Whether outputs that the caller did not give will be resident. */
  readonly isPlan: boolean;
}

/** Phase 1 of a call, with its way through WebAssembly memory. It serves every call that has the same layouts. */
export class Program {
  /** Every operand that takes part, given or inferred. */
  readonly layouts: Slots<Layout>;
  readonly inputCount: number;
  readonly logLine: string | undefined;
  readonly #purpose: Purpose;
  /** A copy of the call, without its data. */
  readonly #key: Call;
  readonly #staged: number[] = [];
  readonly #pieces: Pieces | undefined;
  /** The whole call; or a piece, and the one that ends a row of pieces. */
  readonly #steps: Step[] = [];

  constructor(purpose: Purpose, call: Call, inOneGo = false) {
    const { runtime, operator, name, internal, isPlan } = purpose;
    this.#purpose = purpose;
    this.#key = { ...call, operands: call.operands.map(snapshot), parameters: [...call.parameters] };
    this.inputCount = call.operands.length - (operator.outputs?.length ?? 1);

    const given = this.#shapeFlatOutputs();
    const { parameters } = this.#key;
    let reply: Reply | undefined = runtime.plan(name, operator.name, { ...this.#key, operands: given }, internal);
    try {
      this.logLine = runtime.log && !internal ? runtime.text() : undefined;
      const inferred = reply.operands;
      const layouts = given.map((layout, slot) => layout ?? inferred[slot]);
      this.layouts = layouts;
      this.#checkInferred(given);
      layouts.forEach((layout, slot) => {
        if (layout && layout.address === 0 && (given[slot] || !isPlan)) this.#staged.push(slot);
      });

      const findLoop = () => operator.loop(layouts as Layout[], parameters);
      const pieces = inOneGo ? undefined : Pieces.cut(findLoop, layouts, this.#staged, runtime.threads);
      this.#pieces = pieces;
      if (pieces) {
        this.#addStep(pieces.layoutsOf(pieces.length));
        this.#addStep(pieces.layoutsOf(pieces.lastLength));
      } else if (this.#staged.every((slot) => !layouts[slot]?.strides && layouts[slot]?.offset === 0)) {
        this.#addStep(layouts, reply);
        reply = undefined;
      } else {
        this.#addStep(layouts);
      }
    } catch (error) {
      this.destroy();
      throw error;
    } finally {
      if (reply) runtime.native.destroy(reply.executor);
    }
  }

  /** The staging block that `run` needs. */
  get bytes(): number {
    return Math.max((this.#steps[0] as Step).bytes, this.#steps[1]?.bytes ?? 0);
  }

  get workspaceSize(): number {
    return Math.max(...this.#steps.map((step) => step.workspaceSize));
  }

  serves({ operands, asked, parameters }: Call): boolean {
    const key = this.#key;
    for (let slot = 0; slot < operands.length; slot++) {
      const [theirs, ours] = [operands[slot], key.operands[slot]];
      if (theirs && ours ? !sameLayout(theirs, ours) || theirs.form !== ours.form : theirs !== ours) return false;
    }
    return asked === key.asked && sameNumbers(parameters, key.parameters);
  }

  /** Refuses outputs that overlap each other. Returns false if the call must go in one piece, as this does not. */
  admits(operands: Slots<Operand>): boolean {
    if (!this.#pieces && operands.length === this.inputCount + 1) return true;
    const { name, operator } = this.#purpose;
    let safe = true;
    for (let slot = this.inputCount; slot < operands.length; slot++) {
      const output = operands[slot];
      for (let other = 0; output && other < slot; other++) {
        const earlier = operands[other];
        if (!earlier) continue;
        if (other < this.inputCount) {
          safe &&= !this.#pieces || !threatens(this.#laidOut(output, slot), earlier, other === 0);
        } else if (overlaps(output, earlier)) {
          const [first, second] = [other, slot].map((which) => operator.outputs?.[which - this.inputCount]);
          refuse(name, `${first} and ${second} overlap; expected outputs apart from each other`);
        }
      }
    }
    return safe;
  }

  /** Phase 2. An output that has neither `data` nor an address is given `data`. */
  run(operands: Slots<Operand>, staging: number): void {
    if (this.#pieces) this.#runPieces(this.#pieces, operands, staging);
    else (this.#steps[0] as Step).run(operands, staging);
  }

  destroy(): void {
    for (const step of this.#steps) step.destroy();
  }

  #runPieces(pieces: Pieces, operands: Slots<Operand>, staging: number): void {
    for (const slot of this.#staged) {
      const output = operands[slot] as Operand;
      output.data ??= new output.type.array(output.capacity * output.type.parts);
    }
    pieces.each((shifts, isLast) => (this.#steps[isLast ? 1 : 0] as Step).run(operands, staging, shifts));
  }

  /** A flat output in the shape that it took. */
  #laidOut(output: Operand, slot: number): Operand {
    return { ...output, ...this.layouts[slot], data: output.data };
  }

  /** A bare typed array takes the result's dtype and shape where they fit it. */
  #shapeFlatOutputs(): Slots<Layout> {
    const { runtime, operator, name, internal } = this.#purpose;
    const { operands } = this.#key;
    const isFlat = (slot: number) => slot >= this.inputCount && operands[slot]?.form === "flat";
    if (!operands.some((_, slot) => isFlat(slot))) return operands;

    const without = operands.map((given, slot) => (isFlat(slot) ? undefined : given));
    const inferred = runtime.infer(name, operator.name, { ...this.#key, operands: without }, internal);
    return operands.map((given, slot) => {
      const result = inferred[slot];
      if (!given || !result || !isFlat(slot)) return given;
      if (holds(given.type, result.type) && given.capacity === result.capacity * result.type.parts) return result;
      return given.capacity === result.capacity ? dense(given.type, result.shape) : given;
    });
  }

  #checkInferred(given: Slots<Layout>): void {
    const { name, operator } = this.#purpose;
    const hasOut = given.some((layout, slot) => layout && slot >= this.inputCount);
    this.layouts.forEach((layout, slot) => {
      if (!layout || given[slot]) return;
      const key = operator.outputs?.[slot - this.inputCount] ?? "the result";
      const bytes = countOf(layout.shape) * layout.type.bytes;
      if (bytes > MAX_BYTES) refuse(name, `${key} would take ${showBytes(bytes)}; the limit is 4 GiB`, OUT_OF_MEMORY);
      if (hasOut && bytes > 0 && !operator.optional?.includes(key)) refuse(name, `out lacks ${key}`, NULL_ARGUMENT);
    });
  }

  /** Plans for the layouts that the operands will have in WebAssembly memory, unless `planned` already did. */
  #addStep(layouts: Slots<Layout>, planned?: Reply): void {
    const { runtime, operator, name } = this.#purpose;
    const routes = layouts.map((layout, slot) =>
      layout && this.#staged.includes(slot) ? new Route(runtime, layout, slot >= this.inputCount) : undefined,
    );
    const request = (): Request => ({
      operands: layouts.map((layout, slot) => routes[slot]?.staged ?? layout),
      asked: this.#key.asked,
      parameters: operator.pieceParameters?.(layouts) ?? this.#key.parameters,
    });
    const reply = planned ?? runtime.plan(name, operator.name, request(), true);
    this.#steps.push(new Step(runtime, name, reply, routes, this.inputCount));
  }
}

/** The caller's lists may change after the call, and its data must not be kept alive. */
function snapshot(given: Operand | undefined): Operand | undefined {
  if (!given) return undefined;
  const { type, shape, strides, offset, capacity, form, address } = given;
  return operand(type, shape.slice(), strides?.slice(), offset, capacity, undefined, form, address);
}
