// laneops, from the built package.
import type * as Package from "../../js/dist/types/index.js";
import type { Data } from "../problems/dtypes.ts";
import type { Problem } from "../problems/problem.ts";
import { viewOf } from "../problems/row.ts";
import type { Contender } from "./contender.ts";

/** Any operator, as a plain call or as a plan. */
type Entry<Result> = (x: unknown, second?: unknown, third?: unknown) => Result;

const instances = new Map<number, Package.Ops>();

export async function instanceOf(threads: number): Promise<Package.Ops> {
  const { load }: typeof Package = await import(import.meta.resolve("../../js/dist/node/index.js"));
  const ops = instances.get(threads) ?? (await load({ threads }));
  instances.set(threads, ops);
  return ops;
}

/** The operator's arguments, with each tensor passed through `place`. */
function argumentsOf(problem: Problem, place: (tensor: Package.TensorView) => unknown): Parameters<Entry<never>> {
  const { op, dtype, shape, layout, to, axis, axes, size, mode } = problem.row;
  const { strides, offset } = viewOf(problem.row);
  const x = place({ data: problem.x, dtype, shape, ...(layout && { strides, offset }) });
  const [scales, zeroPoints] = [problem.scales, problem.zeroPoints].map(
    (data) => data && place({ data, shape: [data.length] }),
  );
  switch (op) {
    case "quantize":
      return [x, { scales, zeroPoints, axis, dtype: to }];
    case "dequantize":
      return [x, { scales, zeroPoints, axis, to }];
    case "calibrate":
      return [x, { axis }];
    case "sqrt":
      return [x, to && { dtype: to }];
    case "cast":
      return [x, to];
    case "expand":
      return [x, size];
    case "mean":
      return [x, { axis: axes, dtype: to }];
    case "qr":
      return [x, mode && { mode }];
    case "lstsq":
      return [x, problem.b && place({ data: problem.b, dtype, shape: shape.slice(0, -1) })];
    default:
      return [x];
  }
}

/** The tensors of a result that are checked. */
function checkedParts<Tensor>(result: object): Tensor[] {
  const { q, r, x, scales }: Partial<Record<string, object>> = { ...result };
  return (q ? [q, r] : [r ?? x ?? scales ?? result]) as Tensor[];
}

export async function laneops(problem: Problem, threads = 1): Promise<Contender> {
  const ops = await instanceOf(threads);
  const { op } = problem.row;
  const resources = new DisposableStack();

  function upload({ data, dtype, shape, strides, offset }: Package.TensorView): Package.Resident {
    if (!strides) return resources.use(ops.upload({ data, dtype, shape }));
    const storage = resources.use(ops.upload({ data, dtype, shape: [viewOf(problem.row).length] }));
    return resources.use(storage.view({ shape, strides, offset }));
  }

  const plan = resources.use((ops.plan[op] as Entry<Package.Plan<object>>)(...argumentsOf(problem, upload)));
  const operator = ops[op] as Entry<object>;
  const [x, second, third] = argumentsOf(problem, (tensor) => tensor);
  const call = () => operator(x, second, third);
  return {
    plan: () => plan.run(),
    call,
    answers: {
      plan: () => checkedParts<Package.Resident>(plan.run()).map((tensor) => tensor.read().data as Data),
      call: () => checkedParts<Package.Tensor>(call()).map((tensor) => tensor.data as Data),
    },
    dispose: () => resources.dispose(),
  };
}
