import { type NumbersRule, readTensor } from "./inputs.js";
import type { Instance } from "./instance.js";
import type { Call, Operator } from "./operator.js";
import { NULL_ARGUMENT } from "./tensors/errors.js";
import type { Operand } from "./tensors/operand.js";
import { type Options, Values } from "./values.js";

/** Reads all of a call's arguments, tensors included. */
export class Reader extends Values {
  constructor(
    readonly instance: Instance,
    name: string,
  ) {
    super(name);
  }

  /** An operator's arguments, `out` included. */
  call(operator: Operator, options: Options, first: unknown, second: unknown): Call {
    const call = operator.read(this, options, first, second);
    const { outputs } = operator;
    if (!outputs) {
      call.operands.push(this.#output(options.out, "out"));
    } else if (options.out == null) {
      for (let i = 0; i < outputs.length; i++) call.operands.push(undefined);
    } else {
      const out = this.record(options.out, "out", [...outputs, ...(operator.optional ?? [])]);
      if (outputs.every((key) => out[key] == null)) this.refuse(`out lacks ${outputs.join(", ")}`, NULL_ARGUMENT);
      for (const key of outputs) call.operands.push(this.#output(out[key], `out.${key}`));
    }
    return call;
  }

  /** C++ refuses an absent tensor if it needs one. */
  tensor(value: unknown, name: string, numbers?: NumbersRule): Operand | undefined {
    return value == null ? undefined : readTensor(this, value, name, numbers);
  }

  requiredTensor(value: unknown, name: string): Operand {
    return this.tensor(value, name) ?? this.expected(name, value, "a tensor");
  }

  #output(value: unknown, name: string): Operand | undefined {
    const output = this.tensor(value, name);
    if (output?.form === "numbers") this.refuse(`${name} holds plain numbers; expected a typed array to write to`);
    return output;
  }
}
