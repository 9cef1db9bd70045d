// Reads any operator's arguments, by the description that C++ gives of it.
import { ABSENT } from "../backend/request.js";
import { type AttrParam, AttrTrait, AttrType, type Description, TensorTrait } from "../backend/table.js";
import type { ElementType } from "../tensors/dtypes.js";
import { NULL_ARGUMENT } from "../tensors/errors.js";
import type { Operand } from "../tensors/operand.js";
import type { Hooks, NumbersRule } from "./hooks.js";
import { isCompressed, readOutput, readTensor } from "./inputs.js";
import type { Options, Values } from "./values.js";
import { weaken } from "./weakness.js";

/** A call's arguments once they have been read. */
export interface Call {
  /** Inputs, then outputs. */
  readonly operands: (Operand | undefined)[];
  readonly inputCount: number;
  /** Each attribute's list in turn. It never changes. */
  readonly attrs: readonly number[];
  readonly isInPlace: boolean;
}

/** Where a parameter's value is: in an argument, in a field of a compressed argument, or in the options. */
interface Source {
  readonly name: string;
  readonly position: number;
  readonly field: string | undefined;
}

interface Input extends Source {
  readonly isList: boolean;
  /** Whether other parameters are fields of this one, which then stands for its codes. */
  readonly mayBeCompressed: boolean;
  readonly rule: NumbersRule | undefined;
}

interface Attribute extends Source {
  readonly param: AttrParam;
}

export interface Output {
  readonly name: string;
  readonly isOptional: boolean;
}

const IN_OPTIONS = -1;
const NOWHERE = -2;

export class Signature {
  /** How many arguments come before the options. */
  readonly arity: number;
  readonly outputs: readonly Output[];
  readonly #inputs: readonly Input[];
  readonly #attributes: readonly Attribute[];
  readonly #optionKeys: readonly string[];
  readonly #outKeys: readonly string[];

  constructor(
    readonly read: Values,
    { tensors, attrs }: Description,
    readonly hooks: Hooks,
  ) {
    const positional: string[] = [];
    const sourceOf = (name: string, isArgument: boolean): Source => {
      const [owner, field] = name.split(".") as [string, string?];
      if (field) return { name, position: positional.indexOf(owner), field };
      return { name, position: isArgument ? positional.push(name) - 1 : IN_OPTIONS, field };
    };
    const isOutput = ({ traits }: { traits: number }) => (traits & TensorTrait.output) !== 0;

    this.#inputs = tensors
      .filter((param) => !isOutput(param))
      .map(({ name, traits }) => ({
        ...sourceOf(name, !(traits & TensorTrait.option)),
        isList: (traits & TensorTrait.list) !== 0,
        mayBeCompressed: tensors.some((other) => other.name.startsWith(`${name}.`)),
        rule: traits & TensorTrait.weak ? weaken : hooks.numbers?.[name],
      }));
    this.#attributes = attrs.map((param) => {
      const source = sourceOf(param.name, (param.traits & AttrTrait.argument) !== 0);
      return { ...source, position: param.traits & AttrTrait.cOnly ? NOWHERE : source.position, param };
    });
    this.outputs = tensors
      .filter(isOutput)
      .map(({ name, traits }) => ({ name, isOptional: (traits & TensorTrait.optional) !== 0 }));

    const inOptions = ({ position }: Source) => position === IN_OPTIONS;
    this.arity = positional.length;
    this.#optionKeys = [...[...this.#inputs, ...this.#attributes].filter(inOptions).map(({ name }) => name), "out"];
    this.#outKeys = [...this.outputs.map(({ name }) => name), ...(hooks.describes ?? [])];
  }

  /** The options, which follow the other arguments. The operator's hook may change `args`. */
  options(args: unknown[]): Options {
    const options = this.read.record(args[this.arity], "options", this.#optionKeys);
    return this.hooks.prepare ? this.hooks.prepare(args, options, this.read) : options;
  }

  /** C++ refuses an absent tensor or attribute if it needs one. */
  call(args: readonly unknown[], options: Options): Call {
    const operands: (Operand | undefined)[] = [];
    for (let i = 0; i < this.#inputs.length; i++) {
      const input = this.#inputs[i] as Input;
      const value = valueAt(input, args, options);
      if (input.isList) this.#list(input, value, operands);
      else operands.push(this.#input(input, input.mayBeCompressed && isCompressed(value) ? value.codes : value));
    }
    const inputCount = operands.length;

    const { out } = options;
    if (out == null) for (let i = 0; i < this.outputs.length; i++) operands.push(undefined);
    else if (this.outputs.length === 1) operands.push(readOutput(this.read, out, "out"));
    else this.#namedOutputs(out, operands);

    return { operands, inputCount, attrs: this.#attrs(args, options), isInPlace: out != null && out === args[0] };
  }

  /** The attributes with `wanted` as the result's dtype, if there is one; undefined if any but `own` was asked for. */
  attrsAsking(args: readonly unknown[], options: Options, own: ElementType, wanted: ElementType): number[] | undefined {
    const result = this.#attributes.find(
      ({ param, position }) => param.type === AttrType.resultDType && position !== NOWHERE,
    );
    if (result && (valueAt(result, args, options) ?? own.name) !== own.name) return undefined;
    return this.#attrs(args, options, result, wanted.name);
  }

  /** What plain numbers mean in one slot of a call. */
  ruleAt(slot: number, { inputCount }: Call): NumbersRule | undefined {
    return this.#inputs[Math.max(slot - (inputCount - this.#inputs.length), 0)]?.rule;
  }

  #attrs(args: readonly unknown[], options: Options, replaced?: Attribute, replacement?: unknown): number[] {
    const attrs: number[] = [];
    for (let i = 0; i < this.#attributes.length; i++) {
      const attribute = this.#attributes[i] as Attribute;
      const value = attribute === replaced ? replacement : valueAt(attribute, args, options);
      if (value == null) attrs.push(ABSENT);
      else encode(this.read, attribute.param, value, attrs);
    }
    return attrs;
  }

  #input({ name, rule }: Input, value: unknown, shown = name): Operand | undefined {
    if (value == null) return undefined;
    const tensor = readTensor(this.read, value, shown);
    return rule && tensor.form === "numbers" ? rule(tensor) : tensor;
  }

  #list(input: Input, list: unknown, operands: (Operand | undefined)[]): void {
    if (!Array.isArray(list)) this.read.expected(input.name, list, "an array of tensors");
    if (list.length === 0) this.read.refuse(`${input.name} is empty; expected at least one tensor`);
    for (let i = 0; i < list.length; i++) operands.push(this.#input(input, list[i], `${input.name}[${i}]`));
  }

  #namedOutputs(value: unknown, operands: (Operand | undefined)[]): void {
    const out = this.read.record(value, "out", this.#outKeys);
    if (this.outputs.every(({ name }) => out[name] == null)) {
      this.read.refuse(`out lacks ${this.outputs.map(({ name }) => name).join(", ")}`, NULL_ARGUMENT);
    }
    const isStale = (name: string) => typeof out[name] === "number" && this.hooks.scalars?.includes(name);
    if (Object.isFrozen(out) && (this.hooks.describes || Object.keys(out).some(isStale))) {
      this.read.refuse("out is frozen; expected an object that can be made to describe the new result");
    }
    for (const { name } of this.outputs) {
      operands.push(out[name] == null || isStale(name) ? undefined : readOutput(this.read, out[name], `out.${name}`));
    }
  }
}

function valueAt({ name, position, field }: Source, args: readonly unknown[], options: Options): unknown {
  if (position < 0) return position === IN_OPTIONS ? options[name] : undefined;
  const argument = args[position];
  if (field === undefined) return argument;
  return isCompressed(argument) ? argument[field] : undefined;
}

function encode(read: Values, { name, type, traits, choices }: AttrParam, value: unknown, words: number[]): void {
  if (type === AttrType.integers && (typeof value === "object" || traits & AttrTrait.argument)) {
    const list = read.integers(value, name);
    words.push(list.length, ...list);
  } else if (type === AttrType.integer || type === AttrType.integers) {
    words.push(1, read.integer(value, name));
  } else if (type === AttrType.number) {
    words.push(1, read.number(value, name));
  } else if (type === AttrType.flag) {
    words.push(1, read.flag(value, name) ? 1 : 0);
  } else if (type === AttrType.choice) {
    const index = choices.indexOf(value as string);
    words.push(1, index >= 0 ? index : read.expected(name, value, `one of ${choices.join(", ")}`));
  } else if (type === AttrType.scalar) {
    const { type: dtype, data } = readTensor(read, typeof value === "bigint" ? value : read.number(value, name), name);
    words.push(3, dtype.code, ...new Uint32Array(data?.buffer as ArrayBuffer));
  } else {
    words.push(1, read.dtype(value, name).code);
  }
}
