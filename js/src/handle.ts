import type { Runtime } from "./backend/runtime.js";
import { refuse } from "./tensors/errors.js";
import type { Operand } from "./tensors/operand.js";

/** Engines without `using` get the symbol that compilers lower it to. */
const DISPOSE: typeof Symbol.dispose = (Symbol.dispose ?? Symbol.for("Symbol.dispose")) as typeof Symbol.dispose;

/** What one handle keeps alive. It must not lead back to the handle, or the collector would never find that dead. */
export interface Lease {
  readonly blocks: readonly number[];
  readonly program?: { destroy(): void };
}

/** Counts the handles that use each block of an instance's memory, and frees it after the last. */
export class Leases {
  readonly #users = new Map<number, number>();
  readonly #collected = new FinalizationRegistry<Lease>((lease) => this.end(lease));

  constructor(readonly runtime: Runtime) {}

  begin(handle: Handle, lease: Lease): void {
    for (const block of lease.blocks) this.#users.set(block, (this.#users.get(block) ?? 0) + 1);
    this.#collected.register(handle, lease, lease);
  }

  end(lease: Lease): void {
    this.#collected.unregister(lease);
    lease.program?.destroy();
    for (const block of lease.blocks) {
      const users = (this.#users.get(block) as number) - 1;
      if (users > 0) {
        this.#users.set(block, users);
      } else {
        this.#users.delete(block);
        this.runtime.native.free(block);
      }
    }
  }
}

/** The lifetime of a resident tensor or a plan. Both are frozen, which also keeps reactive frameworks from proxying them. */
export class Handle {
  readonly #leases: Leases;
  readonly #tensor: Operand | undefined;
  #lease: Lease | undefined;

  constructor(leases: Leases, lease: Lease, tensor?: Operand) {
    this.#leases = leases;
    this.#lease = lease;
    this.#tensor = tensor;
    leases.begin(this, lease);
  }

  /** The resident tensor behind an argument. */
  static operandOf(handle: Handle, runtime: Runtime, call: string, name: string): Operand {
    if (!handle.#tensor) refuse(call, `${name} is a plan; expected a tensor, such as the plan's out`);
    if (!handle.#lease) refuse(call, `${name} has been disposed`);
    if (handle.#leases.runtime !== runtime) refuse(call, `${name} belongs to another instance; pass its read()`);
    return handle.#tensor;
  }

  /** Every method starts here. */
  static enter(handle: Handle, call: string): void {
    handle.#leases.runtime.enter(call);
    if (!handle.#lease) refuse(call, `the ${handle.#tensor ? "tensor" : "plan"} has been disposed`);
  }

  dispose(): void {
    if (!this.#lease) return;
    this.#leases.runtime.enter("dispose");
    this.#leases.end(this.#lease);
    this.#lease = undefined;
  }

  declare [Symbol.dispose]: () => void;
}

/** Makes `Symbol.dispose` the very same method as `dispose`. */
export function aliasDispose(type: { prototype: Handle }): void {
  type.prototype[DISPOSE] = type.prototype.dispose;
}
