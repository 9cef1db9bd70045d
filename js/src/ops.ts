// Makes the object that `load` returns.

import type { Runtime } from "./backend/runtime.js";
import { Instance } from "./instance.js";
import type { Call, Operator } from "./operator.js";
import { OPERATORS, type Operators } from "./operators/index.js";
import { OperatorPlan } from "./plan.js";
import { Reader } from "./reader.js";
import { ResidentTensor } from "./resident.js";
import { assemble, toTensor } from "./results.js";
import { FLOAT32 } from "./tensors/dtypes.js";
import type { Operand } from "./tensors/operand.js";
import type { DType, DTypeOf, Info, Input, NestedArray, Resident, ScalarOf } from "./tensors/types.js";
import { toArray } from "./to-array.js";

/**
 * One instance of the library, with a WebAssembly memory of its own.
 *
 * @example
 * const ops = await load();
 * const { q, r } = ops.qr([[1, 2], [3, 4]]);
 */
export interface Ops extends Operators<"call"> {
  /**
   * Every operator again, validated and sized once so that it can be run many times.
   *
   * @example
   * using root = ops.plan.sqrt(x);
   * root.run().read();
   */
  readonly plan: Operators<"plan">;
  /**
   * A tensor of zeros in WebAssembly memory; float32 by default.
   *
   * @example
   * using x = ops.alloc([1, 2048, 7, 7], "float32");
   */
  alloc<D extends DType = "float32">(shape: ArrayLike<number>, dtype?: D): Resident<D>;
  /**
   * A contiguous copy of a tensor in WebAssembly memory.
   *
   * @example
   * using x = ops.upload({ data: weights, shape: [512, 768] });
   */
  upload<X extends Input>(x: X): Resident<DTypeOf<X>>;
  /**
   * A tensor's values as nested arrays, half and 8-bit floats decoded. Rank 0 gives the value itself.
   *
   * @example
   * ops.toArray(ops.cast([0.1], "float16")); // [0.0999755859375]
   */
  toArray<X extends Input>(x: X): NestedArray<ScalarOf<DTypeOf<X>>>;
  /**
   * The build that runs, and the memory that it uses.
   *
   * @example
   * ops.info().liveBytes;
   */
  info(): Info;
}

type Entry = (first: unknown, second?: unknown, third?: unknown) => unknown;

export function createOps(runtime: Runtime, soc: string, relaxedSimd: boolean): Ops {
  const instance = new Instance(runtime);
  const entries = (make: (instance: Instance, operator: Operator) => Entry) =>
    Object.fromEntries(OPERATORS.map((operator) => [operator.name, make(instance, operator)]));
  const enter = (name: string) => {
    runtime.enter(name);
    return new Reader(instance, name);
  };

  const ops = {
    ...entries(plainCall),
    plan: entries(planCall),
    alloc(shape: unknown, dtype: unknown) {
      const read = enter("alloc");
      return ResidentTensor.create(
        instance,
        "alloc",
        read.dtype(dtype, "dtype") ?? FLOAT32,
        read.integers(shape, "shape"),
      );
    },
    upload(x: unknown) {
      const tensor = enter("upload").requiredTensor(x, "x");
      return ResidentTensor.create(instance, "upload", tensor.type, tensor.shape, tensor);
    },
    toArray: (x: unknown) => toArray(instance, enter("toArray").requiredTensor(x, "x")),
    info(): Info {
      enter("info");
      instance.forget();
      const { native, threads, buffer } = runtime;
      const [target, liveBytes] = [native.UTF8ToString(native.target), native.allocatedBytes()];
      return { target, relaxedSimd, threads, soc, heapBytes: buffer.byteLength, liveBytes };
    },
  };
  return ops as unknown as Ops;
}

/** The function that users call: it reads the arguments, and hands them to `proceed`. */
function entry(instance: Instance, operator: Operator, proceed: (call: Call, out: unknown) => unknown): Entry {
  const read = new Reader(instance, operator.name);
  const allowed = [...operator.options, "out"];
  return (first, second, third) => {
    instance.runtime.enter(operator.name);
    const options = read.record(operator.arity === 1 ? second : third, "options", allowed);
    return proceed(read.call(operator, options, first, second), options.out);
  };
}

function plainCall(instance: Instance, operator: Operator): Entry {
  const caller = instance.caller(operator, operator.name, false);
  const { outputs } = operator;
  return entry(instance, operator, (call, out) => {
    instance.run(caller, call);
    if (out != null) return out;
    if (!outputs) return toTensor(call.operands[call.operands.length - 1] as Operand);
    const tensors = call.operands.slice(-outputs.length).map((output) => output && toTensor(output));
    return assemble(operator, tensors, call.parameters, false);
  });
}

function planCall(instance: Instance, operator: Operator): Entry {
  return entry(instance, operator, (call, out) => OperatorPlan.create(instance, operator, call, out));
}
