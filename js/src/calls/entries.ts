// The functions that users call, made from the operators that C++ describes.
import type { Hooks } from "../arguments/hooks.js";
import { type Call, Signature } from "../arguments/signature.js";
import type { Options } from "../arguments/values.js";
import type { Recorder, Tracing } from "../compile/recorder.js";
import type { Instance } from "../execution/instance.js";
import type { CallSite } from "../execution/prepared-call.js";
import { assemble, isScalar, toTensor } from "../execution/results.js";
import { OperatorPlan } from "../memory/plan.js";
import { BY_NAME, type ElementType } from "../tensors/dtypes.js";
import { refuse } from "../tensors/errors.js";
import { dense, type Operand } from "../tensors/operand.js";
import { isClamped, Saturation } from "./saturation.js";

export type Entry = (...args: unknown[]) => unknown;
export type Entries = Record<string, Entry>;

/** One operator of one instance. */
class Operator {
  readonly #instance: Instance;
  readonly #signature: Signature;
  readonly #site: CallSite;
  readonly #saturation: Saturation | undefined;

  constructor(tracing: Tracing, index: number, name: string, hooks: Hooks) {
    const { instance } = tracing;
    const description = instance.runtime.ask((native) => native.describe(index));
    const signature = new Signature(tracing.reader(name), description, hooks);
    this.#instance = instance;
    this.#signature = signature;
    this.#site = instance.site(index, name, signature.outputs);
    if (signature.outputs.length === 1 && !hooks.saturates) {
      this.#saturation = new Saturation(instance, signature, this.#site);
    }
  }

  call(args: unknown[]): unknown {
    const signature = this.#signature;
    const options = signature.options(args);
    const call = signature.call(args, options);
    if (signature.outputs.length > 1) return this.#callForSeveral(call, options);

    const saturated = options.out == null ? undefined : this.#saturated(call, args, options);
    this.#instance.run(saturated ? (this.#saturation as Saturation).site : this.#site, saturated ?? call);
    return options.out ?? toTensor(call.operands[call.inputCount] as Operand);
  }

  plan(args: unknown[]): unknown {
    const signature = this.#signature;
    const options = signature.options(args);
    const call = signature.call(args, options);
    const saturated = this.#saturated(call, args, options);
    const site = saturated ? (this.#saturation as Saturation).site : this.#site;
    return OperatorPlan.create(this.#instance, site, saturated ?? call, (made, layouts) =>
      assemble(signature, made, { options, layouts, isPlan: true }),
    );
  }

  record(recorder: Recorder, args: unknown[]): unknown {
    const signature = this.#signature;
    const options = signature.options(args);
    if (options.out != null) signature.read.refuse("out is given inside compile; return the result instead");
    const call = signature.call(args, options);
    const made = recorder.record(signature, this.#site, call);
    const outputs = made.map((output) => output && dense(BY_NAME.get(output.dtype) as ElementType, output.shape));
    const layouts = [...call.operands.slice(0, call.inputCount), ...outputs];
    return assemble(signature, made, { options, layouts, isPlan: false });
  }

  #callForSeveral(call: Call, options: Options): unknown {
    const signature = this.#signature;
    const { operands, inputCount } = call;
    const given = operands.slice(inputCount);
    const layouts = this.#instance.run(this.#site, call);
    const made = given.map((isGiven, index) => {
      const output = isGiven ? undefined : operands[inputCount + index];
      return output && (isScalar(signature, index, output) ? Number(output.data?.[0]) : toTensor(output));
    });
    return assemble(signature, made, { options, layouts, isPlan: false });
  }

  #saturated(call: Call, args: unknown[], options: Options): Call | undefined {
    return isClamped(call.operands[call.inputCount]) ? this.#saturation?.around(call, args, options) : undefined;
  }
}

export function refusePlanInCompile(name: string): never {
  return refuse(name, "a plan is made inside compile; make the plain call, which compile plans");
}

/** An operator's plain call and its plan. C++ is asked about it when one of them is first used. */
export function entriesOf(tracing: Tracing, index: number, name: string, hooks: Hooks): [Entry, Entry] {
  let operator: Operator | undefined;
  const enter = () => {
    tracing.instance.runtime.enter(name);
    operator ??= new Operator(tracing, index, name, hooks);
    return operator;
  };
  return [
    (...args) => (tracing.recorder ? enter().record(tracing.recorder, args) : enter().call(args)),
    (...args) => (tracing.recorder ? refusePlanInCompile(name) : enter().plan(args)),
  ];
}
