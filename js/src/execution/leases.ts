import type { Runtime } from "../backend/runtime.js";

/** What one handle keeps alive. It must not lead back to the handle, or the collector would never find that dead. */
export interface Lease {
  readonly blocks: readonly number[];
  readonly prepared?: { destroy(): void };
}

/** Counts the handles that use each block of an instance's memory, and frees it after the last. */
export class Leases {
  readonly #users = new Map<number, number>();
  readonly #collected = new FinalizationRegistry<Lease>((lease) => this.end(lease));

  constructor(readonly runtime: Runtime) {}

  begin(handle: object, lease: Lease): void {
    for (const block of lease.blocks) this.#users.set(block, (this.#users.get(block) ?? 0) + 1);
    this.#collected.register(handle, lease, lease);
  }

  end(lease: Lease): void {
    this.#collected.unregister(lease);
    if (this.runtime.isDisposed) return;
    lease.prepared?.destroy();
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
