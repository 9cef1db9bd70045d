import type { Runtime } from "./backend/runtime.js";
import { Leases } from "./handle.js";
import type { Call, Operator } from "./operator.js";
import { copy } from "./operators/copy.js";
import { Program, type Purpose } from "./program.js";
import type { ElementType } from "./tensors/dtypes.js";
import { OUT_OF_MEMORY, refuse } from "./tensors/errors.js";
import { dense, type Operand } from "./tensors/operand.js";

/** How many programs each kind of call remembers. */
const RECENT_PROGRAMS = 8;
/** A staging block up to this size is kept for the next call. */
const KEPT_STAGING_BYTES = 4 * 1024 * 1024;

/** One kind of call, with the programs that it used last, most recent first. */
export interface Caller extends Purpose {
  readonly recent: Program[];
}

/** Runs plain calls, and keeps from one to the next what makes a repeated call quick. */
export class Instance {
  readonly leases: Leases;
  readonly #callers = new Map<string, Caller>();
  #staging = 0;
  #stagingBytes = 0;

  constructor(readonly runtime: Runtime) {
    this.leases = new Leases(runtime);
  }

  caller(operator: Operator, name: string, internal: boolean): Caller {
    const key = `${name} ${internal}`;
    const known = this.#callers.get(key);
    if (known) return known;
    const caller = { runtime: this.runtime, operator, name, internal, isPlan: false, recent: [] };
    this.#callers.set(key, caller);
    return caller;
  }

  /** Both phases. The outputs that `call` lacks are filled in. */
  run(caller: Caller, call: Call): void {
    const program = this.#programFor(caller, call);
    if (program.admits(call.operands)) {
      this.#execute(caller, program, call);
    } else {
      const whole = new Program(caller, call, true);
      try {
        this.#execute(caller, whole, call);
      } finally {
        whole.destroy();
      }
    }
    if (program.logLine) this.runtime.log?.(program.logLine);
  }

  /** The package's own copies: into `target`, or else into a new array, converted to `type` if there is one. */
  copy(name: string, source: Operand, target?: Operand, type?: ElementType): Operand {
    const operands = [source, target];
    this.run(this.caller(copy, name, true), { operands, asked: type, parameters: [] });
    return operands[1] as Operand;
  }

  /** Frees all that was kept for speed alone. */
  forget(): void {
    for (const { recent } of this.#callers.values()) for (const program of recent.splice(0)) program.destroy();
    this.#freeStaging();
  }

  #programFor(caller: Caller, call: Call): Program {
    const { recent } = caller;
    for (let i = 0; i < recent.length; i++) if (recent[i]?.serves(call)) return recent[i] as Program;
    const program = new Program(caller, call);
    if (recent.unshift(program) > RECENT_PROGRAMS) recent.pop()?.destroy();
    return program;
  }

  #execute({ name }: Caller, program: Program, { operands }: Call): void {
    for (let slot = program.inputCount; slot < operands.length; slot++) {
      const layout = program.layouts[slot];
      if (layout) operands[slot] ??= dense(layout.type, layout.shape);
    }
    if (program.bytes > this.#stagingBytes) {
      this.#freeStaging();
      this.#staging = this.runtime.allocate(name, program.bytes);
      this.#stagingBytes = program.bytes;
    }
    try {
      program.run(operands, this.#staging);
    } catch (error) {
      if (error instanceof RangeError) refuse(name, "JavaScript has no memory for the result", OUT_OF_MEMORY);
      throw error;
    } finally {
      if (this.#stagingBytes > KEPT_STAGING_BYTES) this.#freeStaging();
    }
  }

  #freeStaging(): void {
    this.runtime.native.free(this.#staging);
    this.#staging = this.#stagingBytes = 0;
  }
}
