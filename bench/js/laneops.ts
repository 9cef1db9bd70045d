// laneops, from the built package.
import type * as Package from "../../js/dist/types/index.js";
import { checkedPartOf } from "../graph/trace.ts";
import type { Data } from "../problems/dtypes.ts";
import type { Problem } from "../problems/problem.ts";
import { isTensor, mapLeaves, type Operators, type Tensor } from "../problems/tensor.ts";
import { type Contender, once } from "./contender.ts";

type Plan = Disposable & { run(): unknown };
type Compiled = Disposable & ((...inputs: unknown[]) => unknown);

/** What an instance has besides operators. */
type Instance = Operators & {
  plan: Record<string, (...args: unknown[]) => Plan>;
  upload(tensor: Tensor): Disposable;
  compile(program: (...inputs: unknown[]) => unknown): Compiled;
  info: Package.Ops["info"];
};

const instances = new Map<number, Instance>();

export async function instanceOf(threads: number): Promise<Instance> {
  const { load }: typeof Package = await import(import.meta.resolve("../../js/dist/node/index.js"));
  const ops = instances.get(threads) ?? ((await load({ threads })) as unknown as Instance);
  instances.set(threads, ops);
  return ops;
}

export async function laneops(problem: Problem, threads = 1): Promise<Contender> {
  const ops = await instanceOf(threads);
  const { row, operands, inputs } = problem;
  const resources = new DisposableStack();
  const upload = (input: unknown) => mapLeaves(input, isTensor, (tensor) => resources.use(ops.upload(tensor)));
  const uploaded = inputs.map((input) => once(() => upload(input)));
  const plain = operands.map(({ isResident, form }, i) =>
    isResident ? uploaded[i]() : form(ops, inputs[i] as Tensor),
  );

  function single(op: string): Pick<Contender, "plan" | "call"> {
    const args = problem.argsOf(ops, plain);
    const operator = ops[op];
    const residents = () =>
      problem.argsOf(
        ops,
        uploaded.map((get) => get()),
      );
    const plan = once(() => resources.use(ops.plan[op](...residents())));
    return { plan: () => plan().run(), call: () => operator(...args) };
  }

  /** The function closes over the resident operands. */
  function compiled(): Pick<Contender, "plan" | "call"> {
    const isLive = (_: unknown, i: number) => !operands[i].isResident;
    const program = (...live: unknown[]) =>
      problem.run(
        ops,
        plain.map((input, i) => (isLive(input, i) ? live.shift() : input)),
      );
    const run = resources.use(ops.compile(program));
    const live = plain.filter(isLive);
    const residents = once(() => uploaded.filter(isLive).map((get) => get()));
    return { plan: () => run(...residents()), call: () => run(...live) };
  }

  const calls = row.op ? single(row.op) : compiled();
  return {
    ...calls,
    answer(face) {
      const result = checkedPartOf(calls[face]());
      if ("data" in result) return result.data;
      // A resident `out` may be a view, whose storage is that of the last operand.
      const hasOut = (row.args.at(-1) as { out?: unknown }).out;
      return ((hasOut ? uploaded[uploaded.length - 1]() : result) as Package.Resident).read().data as Data;
    },
    dispose: () => resources.dispose(),
  };
}
