// Runs a row through laneops and records its calls. Those that a peer lacks are recorded as their parts.
import type { Problem } from "../problems/problem.ts";
import { isTensor, leavesOf, mapLeaves, type Operators, type Result, type Tensor } from "../problems/tensor.ts";
import { COMPOSITES, type Rewrites } from "./composites.ts";
import { BINARY, type Graph, type Node, type Options, type Value } from "./graph.ts";

/** What a peer can follow. */
export interface Vocabulary {
  /** Kinds of node. */
  kinds: string[];
  /** Ways to put calls that suit this peer better. It sits out a row to which none applies. */
  rewrites?: Rewrites;
}

/** Where a result has several parts, the one that no choice of signs changes, or changes only in sign. */
const CHECKED_PARTS = ["s", "r", "values", "x", "scales"];

class OutOfVocabulary extends Error {}

export function checkedPartOf(result: unknown): Tensor {
  if (isTensor(result)) return result;
  const parts = result as Record<string, Tensor>;
  return parts[CHECKED_PARTS.find((key) => key in parts) ?? Object.keys(parts)[0]];
}

const isCompressed = (value: unknown): value is Result => value instanceof Object && "codes" in value;
const isOptions = (value: unknown): boolean =>
  value?.constructor === Object && !isTensor(value) && !isCompressed(value);

function kindOf(op: string, args: unknown[], options: Options<Tensor>): string {
  if (op === "gelu" && options.approximate) return "tanhGelu";
  if (options.blockSize) return `${op}InBlocks`;
  if (op !== "matmul") return op;
  if (options.bias) return "biasedMatmul";
  if (args.some(isCompressed)) return "codeMatmul";
  return options.transposeB ? "transposedMatmul" : op;
}

class Tracer {
  readonly given: Value[] = [];
  readonly nodes: Node[] = [];
  readonly ops = new Proxy<Operators>({}, { get: (_, op: string) => this.#call.bind(this, op) });
  hasRewritten = false;
  readonly #values = new Map<Tensor, Value>();
  readonly #real: Operators;
  readonly #vocabulary?: Vocabulary;

  constructor(real: Operators, vocabulary?: Vocabulary) {
    this.#real = real;
    this.#vocabulary = vocabulary;
  }

  define(tensor: Tensor, role: Value["role"]): Value {
    const { data, dtype, shape, strides, offset } = tensor;
    const value = { id: this.#values.size, role, data, dtype, shape: [...shape], strides, offset };
    this.#values.set(tensor, value);
    if (role !== "result") this.given.push(value);
    return value;
  }

  valueOf(tensor: Tensor): Value {
    return this.#values.get(tensor) ?? this.define(tensor, "constant");
  }

  #call(op: string, ...all: unknown[]): unknown {
    const isConstant = (tensor: Tensor) => (this.#values.get(tensor)?.role ?? "constant") === "constant";
    if (leavesOf(all, isTensor).every(isConstant)) return this.#real.copy(this.#real[op](...all));

    if (op === "dequantize" && isCompressed(all[0])) {
      const { codes, scales, zeroPoints, blockSize } = all[0];
      return this.#call(op, codes, { scales, zeroPoints, blockSize });
    }
    const args = isOptions(all.at(-1)) ? all.slice(0, -1) : all;
    const options = (all[args.length] ?? {}) as Options<Tensor>;
    const kind = kindOf(op, args, options);
    const rewritten = !options.out && this.#vocabulary?.rewrites?.[kind]?.(this.ops, args as Result[], options);
    this.hasRewritten ||= Boolean(rewritten);
    if (rewritten) return rewritten;
    if (this.#vocabulary?.kinds.includes(kind) === false) {
      const composed = !options.out && COMPOSITES[kind]?.(this.ops, args as Result[], options);
      if (!composed) throw new OutOfVocabulary();
      return composed;
    }
    const result = this.#real[op](...all);
    this.#record(op, kind, args, options, result);
    return result;
  }

  #record(op: string, kind: string, args: unknown[], options: Options<Tensor>, result: Result): void {
    const [first] = leavesOf(args, isTensor);
    const scalar = (value: unknown) => (typeof value === "number" ? this.#real.cast(value, first.dtype) : value);
    const named: Record<string, unknown> = { ...options, min: scalar(options.min), max: scalar(options.max) };
    const positional = args.map((arg, index) => {
      if (!isCompressed(arg)) return BINARY.includes(op) ? scalar(arg) : arg;
      for (const [key, part] of Object.entries(arg)) if (key !== "codes") named[`${"ab"[index]}.${key}`] = part;
      return arg.codes;
    });
    const parts = isTensor(result as unknown) ? { out: result } : result;
    const outputs = Object.entries(parts).filter(([, part]) => isTensor(part)) as [string, Tensor][];
    this.nodes.push({
      op,
      kind,
      inputs: leavesOf(positional, isTensor).map((tensor) => this.valueOf(tensor)),
      arguments: positional.filter((arg) => leavesOf(arg, isTensor).length === 0),
      options: mapLeaves(named, isTensor, (tensor) => this.valueOf(tensor)) as Options,
      outputs: Object.fromEntries(
        outputs.map(([key, tensor]) => [key, this.#values.get(tensor) ?? this.define(tensor, "result")]),
      ),
    });
  }

  run(problem: Problem): Graph {
    for (const [index, { isResident }] of problem.operands.entries()) {
      if (!isResident) for (const tensor of leavesOf(problem.inputs[index], isTensor)) this.define(tensor, "input");
    }
    const result = problem.run(this.ops, problem.inputs);
    const results = leavesOf(result, isTensor).map((tensor) => this.valueOf(tensor));
    return { given: this.given, nodes: this.nodes, results, checked: this.valueOf(checkedPartOf(result)) };
  }
}

/** The calls as they are written. The results hold laneops's answer. */
export const trace = (problem: Problem): Graph => new Tracer(problem.ops).run(problem);

/** The row in a peer's vocabulary, if it can be put in that. */
export function translate(problem: Problem, written: Graph, vocabulary: Vocabulary): Graph | undefined {
  const { kinds, rewrites } = vocabulary;
  if (rewrites && !written.nodes.some(({ kind }) => kind in rewrites)) return undefined;
  if (!rewrites && written.nodes.every(({ kind }) => kinds.includes(kind))) return written;
  const tracer = new Tracer(problem.ops, vocabulary);
  try {
    const graph = tracer.run(problem);
    return !rewrites || tracer.hasRewritten ? graph : undefined;
  } catch (error) {
    if (error instanceof OutOfVocabulary) return undefined;
    throw error;
  }
}
