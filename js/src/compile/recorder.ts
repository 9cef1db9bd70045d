// Takes the calls that a function makes while it is being compiled.
import type { NumbersRule } from "../arguments/hooks.js";
import { OPERAND, readTensor } from "../arguments/inputs.js";
import type { Call, Signature } from "../arguments/signature.js";
import { Values } from "../arguments/values.js";
import type { Instance } from "../execution/instance.js";
import type { CallSite } from "../execution/prepared-call.js";
import { isScalar } from "../execution/results.js";
import { ResidentTensor } from "../memory/resident.js";
import { isFloating } from "../tensors/dtypes.js";
import { isCopy, type Operand, type Slots, sameArrangement, samePlace, snapshot, viewOf } from "../tensors/operand.js";
import type { Rearrangement } from "../tensors/views.js";
import { Graph, type Source, type Value } from "./graph.js";
import { Placeholder, type Recording } from "./placeholder.js";

/** Holds an instance's recorder while there is one. */
export class Tracing {
  recorder: Recorder | undefined;
  /** The readers of the calls that can be recorded. Any other would need a placeholder's data. */
  readonly readers = new WeakSet<Values>();

  constructor(readonly instance: Instance) {}

  reader(name: string): Values {
    const read = new Values(name, this.instance);
    this.readers.add(read);
    return read;
  }
}

export class Recorder implements Recording {
  readonly graph: Graph;
  isOpen = true;
  /** Whether a result's dtype would be another if a number among the arguments were whole, or were not. */
  needsWholeness = false;
  /** The tensors that the function closes over, and the resident copies of the numbers among them. */
  readonly closedOver = new Map<Operand, Value>();
  readonly constants: ResidentTensor[] = [];
  readonly #tracing: Tracing;
  readonly #read: Values;
  /** The tensors among the arguments of the call that caused the recording. */
  readonly #samples: readonly Operand[];
  readonly #values = new Map<Operand, Value>();
  readonly #scalars = new Set<unknown>();

  constructor(tracing: Tracing, samples: readonly Operand[]) {
    this.graph = new Graph(tracing.instance, "compile");
    this.#tracing = tracing;
    this.#read = tracing.reader("compile");
    this.#samples = samples;
  }

  records(read: Values): boolean {
    return this.#tracing.recorder === this && this.#tracing.readers.has(read);
  }

  argument(index: number): Placeholder {
    return this.#placeholder(this.#input((args) => args[index] as Operand));
  }

  /** A placeholder for each output that the call has. */
  record(signature: Signature, site: CallSite, call: Call): Slots<Placeholder> {
    const given = call.operands.slice(0, call.inputCount);
    const inputs = given.map(
      (input, slot) => input && this.#adapted(this.#valueOf(input), signature.ruleAt(slot, call)),
    );
    const isWeakArgument = (slot: number) => inputs[slot]?.layout.weakness && this.#values.has(given[slot] as Operand);
    this.needsWholeness ||=
      inputs.some((_, slot) => isWeakArgument(slot)) &&
      inputs.some((input) => input && !input.layout.weakness && !isFloating(input.layout.type));

    return this.graph.add(site, call.attrs, inputs).map((output, index) => {
      const placeholder = output && this.#placeholder(output);
      if (output && isScalar(signature, index, output.layout)) this.#scalars.add(placeholder);
      return placeholder;
    });
  }

  /** Of a dense copy, if the tensor's own strides cannot express it. */
  view(tensor: Operand, rearrange: Rearrangement): Placeholder {
    const value = this.#valueOf(tensor);
    const { source } = value;
    const { instance } = this.#tracing;
    if (source) return this.#placeholder(this.#input(viewSource(instance, source, rearrange)));
    const base = rearrange(value.layout) ? value : this.graph.copy(value);
    return this.#placeholder({ layout: rearrange(base.layout) as Operand, base: base.base ?? base });
  }

  /** What the function returned in one place. `isScalar` if a plain call would have given a number. */
  returned(tensor: unknown): { value: Value; isScalar: boolean } {
    return { value: this.#valueOf(readTensor(this.#read, tensor, "a result")), isScalar: this.#scalars.has(tensor) };
  }

  #placeholder(value: Value): Placeholder {
    const token = snapshot({ ...value.layout, form: "described" });
    this.#values.set(token, value);
    return new Placeholder(this, token);
  }

  #input(source: Source): Value {
    return { layout: source(this.#samples), source };
  }

  #valueOf(tensor: Operand): Value {
    return this.#values.get(tensor) ?? this.#closeOver(tensor);
  }

  #closeOver(tensor: Operand): Value {
    for (const [known, value] of this.closedOver) {
      if (known.data === tensor.data && samePlace(known, tensor) && sameArrangement(known, tensor)) return value;
    }
    let kept = viewOf(tensor, tensor.shape.slice(), tensor.strides?.slice(), tensor.offset);
    if (isCopy(tensor)) {
      const constant = ResidentTensor.create(this.#tracing.instance, "compile", tensor.type, tensor.shape, tensor);
      this.constants.push(constant);
      kept = { ...constant[OPERAND](this.#read, "a constant"), weakness: tensor.weakness };
    }
    const value = this.#input(fixedSource(kept));
    this.closedOver.set(kept, value);
    return value;
  }

  /** Plain numbers among the arguments mean what they would in a plain call. */
  #adapted(value: Value, rule: NumbersRule | undefined): Value {
    const { layout, source } = value;
    return rule && source && layout.form === "numbers" ? this.#input(ruledSource(source, rule)) : value;
  }
}

// Sources outlive the recorder, so they are made where they cannot close over it and its samples.

function fixedSource(tensor: Operand): Source {
  return () => tensor;
}

function viewSource(instance: Instance, source: Source, rearrange: Rearrangement): Source {
  return (args) => {
    const tensor = source(args);
    const view = rearrange(tensor) ?? (rearrange(instance.copy("reshape", tensor)) as Operand);
    view.form = "described";
    return view;
  };
}

function ruledSource(source: Source, rule: NumbersRule): Source {
  return (args) => {
    const numbers = source(args);
    return rule(viewOf(numbers, numbers.shape, numbers.strides, numbers.offset));
  };
}
