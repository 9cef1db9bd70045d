import { OPERAND, Opaque } from "../arguments/inputs.js";
import type { Values } from "../arguments/values.js";
import type { DType } from "../tensors/dtypes.js";
import { refuse } from "../tensors/errors.js";
import type { Dims, Operand } from "../tensors/operand.js";

/** The recording that a placeholder belongs to. */
export interface Recording {
  readonly isOpen: boolean;
  /** Whether the arguments that `read` reads are being recorded by it. */
  records(read: Values): boolean;
}

const NO_DATA = "has no data yet, since compile is only recording the calls; return it from the function instead";

/** What a function that is being compiled sees of a tensor. */
export class Placeholder extends Opaque {
  readonly shape: Dims;
  readonly dtype: DType;
  readonly #recording: Recording;
  readonly #layout: Operand;

  constructor(recording: Recording, layout: Operand) {
    super();
    this.shape = Object.freeze([...layout.shape]);
    this.dtype = layout.type.name;
    this.#recording = recording;
    this.#layout = layout;
    Object.freeze(this);
  }

  /** For messages. */
  get [Symbol.toStringTag](): string {
    return "Placeholder";
  }

  get data(): never {
    return refuse("compile", `a placeholder ${NO_DATA}`);
  }

  read(): never {
    return this.data;
  }

  /** JavaScript's own arithmetic on a number among the arguments would give NaN. */
  override valueOf(): never {
    return refuse("compile", "a placeholder has no value for JavaScript's operators; use those of ops, such as mul");
  }

  [OPERAND](read: Values, name: string): Operand {
    if (!this.#recording.isOpen) read.refuse(`${name} is a placeholder of a compiled function that has returned`);
    if (!this.#recording.records(read)) read.refuse(`${name} is a placeholder, which ${NO_DATA}`);
    return this.#layout;
  }
}
