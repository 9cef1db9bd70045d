import { aliasDispose, Handle } from "./handle.js";
import type { Instance } from "./instance.js";
import type { Call, Operator } from "./operator.js";
import { Program } from "./program.js";
import { ResidentTensor } from "./resident.js";
import { assemble } from "./results.js";
import { refuse } from "./tensors/errors.js";
import type { Layout, Operand, Slots } from "./tensors/operand.js";
import type { Plan } from "./tensors/types.js";

export class OperatorPlan extends Handle implements Plan<unknown> {
  readonly out: unknown;
  readonly workspaceSize: number;
  readonly #program: Program;
  readonly #operands: Slots<Operand>;
  readonly #staging: number;
  /** The operands in JavaScript's arrays, which the caller could detach between runs. */
  readonly #outside: Operand[];
  /** The outputs that the plan made, and so disposes. */
  readonly #owned: ResidentTensor[];

  private constructor(
    instance: Instance,
    program: Program,
    operands: Slots<Operand>,
    staging: number,
    out: unknown,
    owned: ResidentTensor[],
  ) {
    const present = operands.filter((operand) => operand !== undefined);
    super(instance.leases, { program, blocks: [staging, ...present.map(({ address }) => address).filter(Boolean)] });
    this.out = out;
    this.workspaceSize = program.workspaceSize;
    this.#program = program;
    this.#operands = operands;
    this.#staging = staging;
    this.#outside = present.filter(({ data }) => data);
    this.#owned = owned;
    Object.freeze(this);
  }

  static create(instance: Instance, operator: Operator, call: Call, out: unknown): OperatorPlan {
    const { runtime } = instance;
    const { name } = operator;
    const { operands } = call;
    const owned: ResidentTensor[] = [];
    const makeResident = (slot: number, { type, shape }: Layout, contents?: Operand) => {
      const resident = ResidentTensor.create(instance, name, type, shape, contents);
      owned.push(resident);
      operands[slot] = Handle.operandOf(resident, runtime, name, name);
      return resident;
    };

    let program: Program | undefined;
    let plan: OperatorPlan;
    try {
      operands.forEach((operand, slot) => {
        if (operand?.form === "numbers") makeResident(slot, operand, operand);
      });
      const purpose = { runtime, operator, name, internal: false, isPlan: true };
      program = new Program(purpose, call);
      if (!program.admits(operands)) {
        const inPieces = program;
        program = new Program(purpose, call, true);
        inPieces.destroy();
      }
      const outputs = program.layouts.map((layout, slot) =>
        operands[slot] ? undefined : layout && makeResident(slot, layout),
      );
      const result = out ?? assemble(operator, outputs.slice(program.inputCount), call.parameters, true);
      plan = new OperatorPlan(instance, program, operands, runtime.allocate(name, program.bytes), result, owned);
    } catch (error) {
      program?.destroy();
      for (const resident of owned) resident.dispose();
      throw error;
    }
    if (program.logLine) runtime.log?.(program.logLine);
    return plan;
  }

  run(): unknown {
    Handle.enter(this, "run");
    for (let i = 0; i < this.#outside.length; i++) {
      const { data, capacity, type } = this.#outside[i] as Operand;
      if ((data?.length ?? 0) < capacity * type.parts) refuse("run", "an array of the plan is detached, or has shrunk");
    }
    this.#program.run(this.#operands, this.#staging);
    return this.out;
  }

  override dispose(): void {
    super.dispose();
    for (const resident of this.#owned) resident.dispose();
  }
}
aliasDispose(OperatorPlan);
