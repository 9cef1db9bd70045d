import { OPERAND } from "../arguments/inputs.js";
import type { Call } from "../arguments/signature.js";
import { Values } from "../arguments/values.js";
import type { Instance } from "../execution/instance.js";
import { type CallSite, PreparedCall } from "../execution/prepared-call.js";
import { refuse } from "../tensors/errors.js";
import { isCopy, isIntact, type Layout, type Operand, type Slots } from "../tensors/operand.js";
import type { Plan } from "../tensors/types.js";
import { aliasDispose, Handle } from "./handle.js";
import { ResidentTensor } from "./resident.js";

/** Makes a plan's `out` from the outputs that the caller did not give. */
type Assemble = (made: Slots<ResidentTensor>, layouts: Slots<Layout>) => unknown;

export class OperatorPlan extends Handle implements Plan<unknown> {
  readonly out: unknown;
  readonly workspaceSize: number;
  readonly #prepared: PreparedCall;
  readonly #operands: Slots<Operand>;
  readonly #staging: number;
  /** The operands in JavaScript's arrays, which the caller could detach between runs. */
  readonly #outside: Operand[];
  /** The outputs that the plan made, and so disposes. */
  readonly #owned: ResidentTensor[];

  private constructor(
    instance: Instance,
    prepared: PreparedCall,
    operands: Slots<Operand>,
    out: unknown,
    owned: ResidentTensor[],
  ) {
    const present = operands.filter((operand) => operand !== undefined);
    const staging = instance.runtime.allocate(prepared.site.name, prepared.bytes);
    super(instance, { prepared, blocks: [staging, ...present.map(({ address }) => address).filter(Boolean)] });
    this.out = out;
    this.workspaceSize = prepared.workspaceSize;
    this.#prepared = prepared;
    this.#operands = operands;
    this.#staging = staging;
    this.#outside = present.filter(({ data }) => data);
    this.#owned = owned;
    Object.freeze(this);
  }

  static create(instance: Instance, site: CallSite, call: Call, assemble: Assemble): OperatorPlan {
    const { operands, inputCount } = call;
    const read = new Values(site.name, instance);
    const owned: ResidentTensor[] = [];
    const makeResident = (slot: number, { type, shape, weakness }: Layout, contents?: Operand) => {
      const resident = ResidentTensor.create(instance, site.name, type, shape, contents);
      owned.push(resident);
      operands[slot] = { ...resident[OPERAND](read, site.name), weakness };
      return resident;
    };

    let prepared: PreparedCall | undefined;
    let plan: OperatorPlan;
    try {
      operands.forEach((operand, slot) => {
        if (operand && isCopy(operand)) makeResident(slot, operand, operand);
      });
      prepared = new PreparedCall(site, call, { isPlan: true });
      if (!prepared.canRunInChunks(operands)) {
        const inChunks = prepared;
        prepared = new PreparedCall(site, call, { isPlan: true, inOneGo: true });
        inChunks.destroy();
      }
      const { layouts } = prepared;
      const made = layouts.map((layout, slot) => (operands[slot] ? undefined : layout && makeResident(slot, layout)));
      plan = new OperatorPlan(instance, prepared, operands, assemble(made.slice(inputCount), layouts), owned);
    } catch (error) {
      prepared?.destroy();
      for (const resident of owned) resident.dispose();
      throw error;
    }
    if (prepared.logLine) instance.runtime.log?.(prepared.logLine);
    return plan;
  }

  run(): unknown {
    Handle.enter(this, "run");
    for (let i = 0; i < this.#outside.length; i++) {
      if (!isIntact(this.#outside[i] as Operand)) refuse("run", "an array of the plan is detached, or has shrunk");
    }
    this.#prepared.run(this.#operands, this.#staging);
    return this.out;
  }

  override dispose(): void {
    super.dispose();
    for (const resident of this.#owned) resident.dispose();
  }
}
aliasDispose(OperatorPlan.prototype);
