// The functions that users call, made from the operators that C++ describes.
import type { Hooks } from "./arguments/hooks.js";
import { Signature } from "./arguments/signature.js";
import { Values } from "./arguments/values.js";
import type { Instance } from "./execution/instance.js";
import type { CallSite } from "./execution/prepared-call.js";
import { assemble, isScalar, toTensor } from "./execution/results.js";
import { OperatorPlan } from "./memory/plan.js";
import type { Operand } from "./tensors/operand.js";

export type Entry = (...args: unknown[]) => unknown;

/** One operator of one instance. */
class Operator {
  readonly #instance: Instance;
  readonly #signature: Signature;
  readonly #site: CallSite;

  constructor(instance: Instance, index: number, name: string, hooks: Hooks) {
    const description = instance.runtime.ask((native) => native.describe(index));
    this.#instance = instance;
    this.#signature = new Signature(new Values(name, instance), description, hooks);
    this.#site = instance.site(index, name, this.#signature.outputs);
  }

  call(args: unknown[]): unknown {
    const signature = this.#signature;
    const options = signature.options(args);
    const call = signature.call(args, options);
    const { operands, inputCount } = call;
    const layouts = this.#instance.run(this.#site, call);
    if (signature.outputs.length === 1) return options.out ?? toTensor(operands[inputCount] as Operand);

    const made: unknown[] = [];
    for (let slot = inputCount; slot < operands.length; slot++) {
      const output = operands[slot];
      const isGiven = typeof Object(options.out)[signature.outputs[made.length]?.name as string] === "object";
      if (!output || isGiven) made.push(undefined);
      else made.push(isScalar(signature, made.length, output) ? Number(output.data?.[0]) : toTensor(output));
    }
    return assemble(signature, made, { options, layouts, isPlan: false });
  }

  plan(args: unknown[]): unknown {
    const signature = this.#signature;
    const options = signature.options(args);
    return OperatorPlan.create(this.#instance, this.#site, signature.call(args, options), (made, layouts) =>
      assemble(signature, made, { options, layouts, isPlan: true }),
    );
  }
}

/** An operator's plain call and its plan. C++ is asked about it when one of them is first used. */
export function entriesOf(instance: Instance, index: number, name: string, hooks: Hooks): [Entry, Entry] {
  let operator: Operator | undefined;
  const enter = () => {
    instance.runtime.enter(name);
    operator ??= new Operator(instance, index, name, hooks);
    return operator;
  };
  return [(...args) => enter().call(args), (...args) => enter().plan(args)];
}
