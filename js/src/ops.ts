// Makes the object that `load` returns.

import { isCompressed, readTensor } from "./arguments/inputs.js";
import { Values } from "./arguments/values.js";
import type { Runtime } from "./backend/runtime.js";
import { addCompressedRows, uploadCompressed } from "./calls/compressed.js";
import { type Entries, entriesOf } from "./calls/entries.js";
import { addViews } from "./calls/views.js";
import { compile } from "./compile/compile.js";
import { Tracing } from "./compile/recorder.js";
import type { Compiler } from "./compile/types.js";
import { Instance } from "./execution/instance.js";
import { toArray } from "./execution/to-array.js";
import { aliasDispose } from "./memory/handle.js";
import { ResidentTensor } from "./memory/resident.js";
import { HOOKS, type Operators } from "./operators/index.js";
import type {
  Compressed,
  CompressedInput,
  DType,
  DTypeOf,
  Info,
  Input,
  NestedArray,
  Resident,
  ScalarOf,
} from "./tensors/types.js";

/**
 * One instance of the library, with a WebAssembly memory of its own.
 *
 * @example
 * const ops = await load();
 * const { q, r } = ops.qr([[1, 2], [3, 4]]);
 */
export interface Ops extends Operators<"call">, Compiler, Disposable {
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
   * A compressed tensor with each of its parts in WebAssembly memory. Its `dispose` frees them all.
   *
   * @example
   * using index = ops.upload(ops.compress(vectors, { dtype: "int4" }));
   */
  upload<X extends CompressedInput>(
    x: X,
  ): Compressed<DTypeOf<X["codes"]>, "plan"> & Pick<Resident, "dispose"> & Disposable;
  /**
   * A tensor's values as nested arrays, half and 8-bit floats decoded. Rank 0 gives the value itself.
   *
   * @example
   * ops.toArray(ops.cast([0.1], "float16")); // [0.0999755859375]
   * const rows: number[][] = ops.toArray(r); // the depth is that of the type you name
   */
  toArray<X extends Input, Nested extends NestedArray<ScalarOf<DTypeOf<X>>>>(x: X): Nested;
  /**
   * The same, with the type of the result named.
   *
   * @example
   * ops.toArray<number[][]>(r)[0];
   */
  toArray<Nested extends NestedArray<ScalarOf<DType>>>(x: Input): Nested;
  /**
   * The build that runs, and the memory that it uses.
   *
   * @example
   * ops.info().liveBytes;
   */
  info(): Info;
  /**
   * Frees the instance at once: its workers, its memory, and so its resident tensors and plans. Harmless twice.
   *
   * @example
   * ops.dispose(); // or: using ops = await load()
   */
  dispose(): void;
}

export function createOps(runtime: Runtime, soc: string, relaxedSimd: boolean): Ops {
  const instance = new Instance(runtime);
  const tracing = new Tracing(instance);
  const calls: Entries = {};
  const plans: Entries = {};
  instance.operatorNames.forEach((name, index) => {
    [calls[name], plans[name]] = entriesOf(tracing, index, name, HOOKS[name] ?? {});
  });
  addViews(tracing, calls, plans);
  addCompressedRows(tracing, calls, plans);
  const enter = (name: string) => {
    runtime.enter(name);
    return new Values(name, instance);
  };

  const ops = {
    ...calls,
    plan: { ...plans },
    alloc(shape: unknown, dtype: unknown) {
      const read = enter("alloc");
      const type = read.dtype(dtype ?? "float32", "dtype");
      return ResidentTensor.create(instance, "alloc", type, read.integers(shape, "shape"));
    },
    upload(x: unknown) {
      const read = enter("upload");
      const upload = (value: unknown, name: string) => {
        const tensor = readTensor(read, value, name);
        return ResidentTensor.create(instance, "upload", tensor.type, tensor.shape, tensor);
      };
      return isCompressed(x) ? uploadCompressed(read, x, upload) : upload(x, "x");
    },
    compile(body: unknown) {
      enter("compile");
      return compile(tracing, body);
    },
    toArray: (x: unknown) => toArray(instance, readTensor(enter("toArray"), x, "x")),
    info(): Info {
      enter("info");
      instance.forget();
      const { native, threads } = runtime;
      const target = runtime.ask(() => native.target());
      return { target, relaxedSimd, threads, soc, heapBytes: native.heapBytes(), liveBytes: native.allocatedBytes() };
    },
    dispose() {
      if (runtime.isDisposed) return;
      enter("dispose");
      instance.forget();
      runtime.dispose();
    },
  };
  return aliasDispose(ops) as unknown as Ops;
}
