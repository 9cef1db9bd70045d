import { Values } from "./arguments/values.js";
import { start } from "./backend/hosts/start.js";
import { Runtime } from "./backend/runtime.js";
import { createOps, type Ops } from "./ops.js";
import { OUT_OF_MEMORY, refuse } from "./tensors/errors.js";

/**
 * The options of `load`.
 *
 * @example
 * await load({ threads: 4, soc: "Ascend910B2", log: console.log });
 */
export interface LoadOptions {
  /** 1 by default, and wherever threads cannot be had, as in a page that is not cross-origin isolated. */
  readonly threads?: number | undefined;
  /** A chip, such as `"Ascend910B2"`, whose limits are to apply. `"generic"`, the default, has none. */
  readonly soc?: string | undefined;
  /** Receives a line for each plan and each plain call: arguments, chosen path, SIMD target and workspace. */
  readonly log?: ((line: string) => void) | undefined;
  /**
   * A build that you host, such as `laneops/simd-single.wasm`: its URL (in Node, also its path), its bytes or the
   * compiled module. By default the package finds its own.
   */
  readonly wasm?: string | object | undefined;
}

/** The size of the pool in C++. */
const MAX_THREADS = 256;

/**
 * Makes an instance, choosing the fastest build that the engine runs. Instances are independent.
 *
 * @example
 * const ops = await load();
 * const parallel = await load({ threads: 4 });
 */
export async function load(options?: LoadOptions): Promise<Ops> {
  const { threads: wanted, soc, log, wasm } = readOptions(options);
  const { native, threads, relaxedSimd, release } = await start(wanted, wasm, log).catch((error) => {
    if (error instanceof RangeError) refuse("load", `no WebAssembly memory: ${error.message}`, OUT_OF_MEMORY);
    throw error;
  });
  try {
    const runtime = new Runtime(native, release, threads, log);
    runtime.configure(soc);
    return createOps(runtime, soc, relaxedSimd);
  } catch (error) {
    release();
    throw error;
  }
}

function readOptions(options: unknown) {
  const read = new Values("load");
  const given = read.record(options, "options", ["threads", "soc", "log", "wasm"]);
  const [threads, soc, log, wasm] = [
    read.integer(given.threads ?? 1, "threads"),
    given.soc ?? "generic",
    given.log ?? undefined,
    given.wasm ?? undefined,
  ];
  if (threads < 1 || threads > MAX_THREADS) read.expected("threads", threads, `1 to ${MAX_THREADS}`);
  if (typeof soc !== "string") read.expected("soc", soc, "a chip's name");
  if (log !== undefined && typeof log !== "function") read.expected("log", log, "a function");
  if (!["undefined", "string", "object"].includes(typeof wasm)) read.expected("wasm", wasm, "a URL, bytes or a module");
  return { threads, soc: soc as string, log: log as LoadOptions["log"], wasm: wasm as LoadOptions["wasm"] };
}
