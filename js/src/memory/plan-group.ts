import { refuse } from "../tensors/errors.js";
import type { Plan } from "../tensors/types.js";
import { aliasDispose } from "./handle.js";

/** Plans that run one after another, as one. It owns them, and `owned`. */
export class PlanGroup implements Plan<unknown> {
  readonly workspaceSize: number;
  readonly #plans: readonly Plan<unknown>[];
  readonly #owned: readonly { dispose(): void }[];
  #isDisposed = false;

  constructor(
    plans: readonly Plan<unknown>[],
    readonly out: unknown,
    owned: readonly { dispose(): void }[],
  ) {
    this.workspaceSize = plans.reduce((sum, plan) => sum + plan.workspaceSize, 0);
    this.#plans = plans;
    this.#owned = owned;
    Object.freeze(this);
  }

  run(): unknown {
    if (this.#isDisposed) refuse("run", "the plan has been disposed");
    for (const plan of this.#plans) plan.run();
    return this.out;
  }

  dispose(): void {
    for (const part of [...this.#plans, ...this.#owned]) part.dispose();
    this.#isDisposed = true;
  }

  declare [Symbol.dispose]: () => void;
}
aliasDispose(PlanGroup.prototype);
