import { OPERAND, Opaque } from "../arguments/inputs.js";
import type { Values } from "../arguments/values.js";
import type { Instance } from "../execution/instance.js";
import type { Lease } from "../execution/leases.js";
import { refuse } from "../tensors/errors.js";
import type { Operand } from "../tensors/operand.js";

/** Engines without `using` get the symbol that compilers lower it to. */
const DISPOSE: typeof Symbol.dispose = (Symbol.dispose ?? Symbol.for("Symbol.dispose")) as typeof Symbol.dispose;

/** The lifetime of a resident tensor or a plan. Both are frozen, which also keeps reactive frameworks from proxying them. */
export class Handle extends Opaque {
  readonly #instance: Instance;
  readonly #tensor: Operand | undefined;
  #lease: Lease | undefined;

  constructor(instance: Instance, lease: Lease, tensor?: Operand) {
    super();
    this.#instance = instance;
    this.#lease = lease;
    this.#tensor = tensor;
    instance.leases.begin(this, lease);
  }

  /** Every method starts here. */
  static enter(handle: Handle, call: string): void {
    handle.#instance.runtime.enter(call);
    if (!handle.#lease) refuse(call, `the ${handle.#tensor ? "tensor" : "plan"} has been disposed`);
  }

  [OPERAND](read: Values, name: string): Operand {
    if (!this.#tensor) read.refuse(`${name} is a plan; expected a tensor, such as the plan's out`);
    if (!this.#lease) read.refuse(`${name} has been disposed`);
    if (this.#instance !== read.owner) read.refuse(`${name} belongs to another instance; pass its read()`);
    return this.#tensor;
  }

  dispose(): void {
    const { runtime, leases } = this.#instance;
    if (!this.#lease) return;
    if (!runtime.isDisposed) runtime.enter("dispose");
    leases.end(this.#lease);
    this.#lease = undefined;
  }

  declare [Symbol.dispose]: () => void;
}

/** Makes `Symbol.dispose` the very same method as `dispose`. */
export function aliasDispose<Owner extends { dispose(): void }>(owner: Owner): Owner & Disposable {
  return Object.assign(owner, { [DISPOSE]: owner.dispose }) as Owner & Disposable;
}
