import { compileBuild, startWorker } from "#host";
import type { Build, BuildName, NativeOptions, PoolWorker } from "./backend/hosts/host.js";
import type { Native } from "./backend/native.js";
import { Runtime } from "./backend/runtime.js";
import { createOps, type Ops } from "./ops.js";
import { OUT_OF_MEMORY, refuse } from "./tensors/errors.js";
import { Values } from "./values.js";

/**
 * The options of `load`.
 *
 * @example
 * await load({ threads: 4, soc: "Ascend910B2", log: console.log });
 */
export interface LoadOptions {
  /** 1 by default, and in a page that is not cross-origin isolated. */
  readonly threads?: number | undefined;
  /** A chip, such as `"Ascend910B2"`, whose limits are to apply. `"generic"`, the default, has none. */
  readonly soc?: string | undefined;
  /** Receives a line for each plan and each plain call: arguments, chosen path, SIMD target and workspace. */
  readonly log?: ((line: string) => void) | undefined;
}

/** The size of the pool in C++. */
const MAX_THREADS = 256;

const compiled = new Map<BuildName, Build>();

/** Ends the workers of an instance that nothing uses any more. */
const abandoned = new FinalizationRegistry(stopAll);

/**
 * Makes an instance, choosing the fastest build that the engine runs. Instances are independent.
 *
 * @example
 * const ops = await load();
 * const parallel = await load({ threads: 4 });
 */
export async function load(options?: LoadOptions): Promise<Ops> {
  const { threads, soc, log } = readOptions(options);
  if (!supports(SIMD)) {
    throw new Error("laneops needs WebAssembly SIMD: Node 20, Chrome 95, Firefox 114, Safari 16.4 or later");
  }
  const relaxedSimd = supports(RELAXED_SIMD);
  const workers = await startWorkers(threads - 1);
  try {
    const name = `${relaxedSimd ? "relaxed" : "simd"}-${workers.length > 0 ? "threads" : "single"}` as const;
    const runtime = new Runtime(await instantiate(name, workers), workers.length + 1, log);
    runtime.configure(soc);
    if (workers.length > 0) abandoned.register(runtime, workers);
    return createOps(runtime, soc, relaxedSimd);
  } catch (error) {
    stopAll(workers);
    if (error instanceof RangeError) refuse("load", `no WebAssembly memory: ${error.message}`, OUT_OF_MEMORY);
    throw error;
  }
}

function readOptions(options: unknown) {
  const read = new Values("load");
  const given = read.record(options, "options", ["threads", "soc", "log"]);
  const [threads, soc, log] = [
    read.integer(given.threads ?? 1, "threads"),
    given.soc ?? "generic",
    given.log ?? undefined,
  ];
  if (threads < 1 || threads > MAX_THREADS) read.expected("threads", threads, `1 to ${MAX_THREADS}`);
  if (typeof soc !== "string") read.expected("soc", soc, "a chip's name");
  if (log !== undefined && typeof log !== "function") read.expected("log", log, "a function");
  return { threads, soc: soc as string, log: log as LoadOptions["log"] };
}

/** `i8x16.popcnt` and `i32x4.relaxed_trunc_f32x4_s`, each padded to three bytes. */
const SIMD = [0xfd, 0xe2, 0x00];
const RELAXED_SIMD = [0xfd, 0x81, 0x02];

/** Whether the engine knows an instruction: the module is one function that applies it to a vector of zeros. */
function supports(instruction: number[]): boolean {
  const header = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0];
  const code = [10, 11, 1, 9, 0, 65, 0, 0xfd, 0x0f, ...instruction, 11];
  return typeof WebAssembly === "object" && WebAssembly.validate(Uint8Array.of(...header, ...code));
}

/** As many as the host will start, up to `count`. */
async function startWorkers(count: number): Promise<PoolWorker[]> {
  const workers = await Promise.all(Array.from({ length: count }, startWorker));
  return workers.filter((worker) => worker !== undefined);
}

function stopAll(workers: PoolWorker[]): void {
  for (const worker of workers) worker.terminate();
}

async function instantiate(name: BuildName, workers: PoolWorker[]): Promise<Native> {
  const build = compiled.get(name) ?? (await compileBuild(name));
  compiled.set(name, build);
  const { createNative, module } = build;
  return new Promise((resolve, reject) => {
    const instantiateWasm: NativeOptions["instantiateWasm"] = (imports, receive) => {
      WebAssembly.instantiate(module, imports)
        .then((instance) => receive(instance, module))
        .catch(reject);
    };
    createNative({ workers: [...workers], instantiateWasm }).then(resolve, reject);
  });
}
