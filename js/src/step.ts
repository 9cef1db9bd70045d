import type { Data } from "./dtypes.js";
import type { Operand, Slots } from "./operand.js";
import type { Route } from "./route.js";
import { ALIGNMENT, type Reply, type Runtime } from "./runtime.js";

/** One executor, with the copies that come before and after it. They and its workspace share a staging block. */
export class Step {
  /** The size of the staging block. */
  readonly bytes: number;
  readonly workspaceSize: number;
  readonly #executor: number;
  readonly #places: number[] = [];
  readonly #workspace: number;

  /** Resident and absent operands have no route. */
  constructor(
    readonly runtime: Runtime,
    readonly call: string,
    reply: Reply,
    readonly routes: Slots<Route>,
    readonly inputCount: number,
  ) {
    let place = 0;
    for (const route of routes) {
      this.#places.push(place);
      place += Math.ceil((route?.bytes ?? 0) / ALIGNMENT) * ALIGNMENT;
    }
    this.#executor = reply.executor;
    this.#workspace = place;
    this.workspaceSize = reply.workspaceSize;
    this.bytes = place + reply.workspaceSize;
  }

  /** `shifts` moves each operand within its storage, in elements. An output without storage gets a new array. */
  run(operands: Slots<Operand>, staging: number, shifts?: readonly number[]): void {
    const { routes, inputCount } = this;
    for (let slot = 0; slot < inputCount; slot++) {
      routes[slot]?.copyIn(operands[slot]?.data as Data, shifts?.[slot] ?? 0, staging + (this.#places[slot] as number));
    }
    const status = this.runtime.native.run(
      this.#executor,
      this.#address(operands, 0, staging, shifts),
      this.#address(operands, 1, staging, shifts),
      this.#address(operands, 2, staging, shifts),
      this.#address(operands, 3, staging, shifts),
      staging + this.#workspace,
    );
    if (status !== 0) this.runtime.fail(this.call, status);
    for (let slot = inputCount; slot < routes.length; slot++) {
      const route = routes[slot];
      if (!route) continue;
      const output = operands[slot] as Operand;
      const address = staging + (this.#places[slot] as number);
      if (output.data) route.copyOut(output.data, shifts?.[slot] ?? 0, address);
      else output.data = route.copyToNew(address);
    }
  }

  destroy(): void {
    this.runtime.native.destroy(this.#executor);
  }

  #address(operands: Slots<Operand>, slot: number, staging: number, shifts: readonly number[] | undefined): number {
    if (slot >= operands.length) return 0;
    if (this.routes[slot]) return staging + (this.#places[slot] as number);
    const operand = operands[slot];
    if (!operand) return 0;
    return shifts ? operand.address + (shifts[slot] as number) * operand.type.bytes : operand.address;
  }
}
