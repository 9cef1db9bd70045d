// Makes an instance of a build, on as many threads as were asked for or else on one.
import singleGlue from "#glue";
import { host } from "#host";
import type { Native } from "../native.js";
import { type Build, bestSimd, givenBuild, ownBuild } from "./builds.js";
import type { Glue, PoolWorker, Starter, WasmSource } from "./host.js";

export interface Started {
  readonly native: Native;
  readonly threads: number;
  readonly relaxedSimd: boolean;
  /** Ends the workers. So does the collection of this function, which whatever can reach `native` must therefore hold. */
  release(): void;
}

/** A running worker keeps its instance's memory, so the instance itself would never be collected. */
const abandoned = new FinalizationRegistry(stopAll);

export async function start(
  threads: number,
  wasm: WasmSource | undefined,
  log: ((line: string) => void) | undefined,
): Promise<Started> {
  const simd = bestSimd();
  const given = wasm === undefined ? undefined : await givenBuild(wasm);
  if (threads > 1) {
    try {
      return await startThreads(threads, () => given ?? ownBuild(`${simd}-threads`));
    } catch (error) {
      log?.(`load: one thread, after "${error}"`);
    }
  }
  const build = given ?? (await ownBuild(`${simd}-single`));
  return instantiate(build.threaded ? (await hostThreads().glue()).default : singleGlue, build, 1);
}

function hostThreads() {
  if (host.threads) return host.threads;
  throw new Error("a build with threads needs Node or a cross-origin isolated page");
}

async function startThreads(threads: number, find: () => Build | Promise<Build>): Promise<Started> {
  const { glue, starters } = hostThreads();
  const [{ default: threadsGlue }, build] = await Promise.all([glue(), find()]);
  let failure: unknown = new Error("the wasm option is a build without threads");
  for (const starter of build.threaded ? starters : []) {
    try {
      return await instantiate(threadsGlue, build, threads, await starter());
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

async function instantiate(glue: Glue, build: Build, threads: number, starter?: Starter): Promise<Started> {
  const workers: PoolWorker[] = [];
  try {
    const native = await runGlue(glue, build.module, threads - 1, workers, starter);
    for (const worker of workers) worker.unref?.();
    return { native, threads, relaxedSimd: build.relaxedSimd, release: releaseOf(workers) };
  } catch (error) {
    stopAll(workers);
    throw error;
  }
}

/** Apart from `releaseOf`, since the workers keep every variable that these closures share. */
function runGlue(glue: Glue, module: WebAssembly.Module, count: number, workers: PoolWorker[], starter?: Starter) {
  return new Promise<Native>((resolve, reject) => {
    glue({
      instantiateWasm(imports, receive) {
        WebAssembly.instantiate(module, imports)
          .then((instance) => receive(instance, module))
          .catch(reject);
      },
      workerCount: count,
      // biome-ignore lint/complexity/useArrowFunction: it is called with `new`
      Worker: function (_script, options) {
        const worker = starter?.(options, reject);
        if (worker) workers.push(worker);
        return worker;
      },
    }).then(resolve, reject);
  });
}

function releaseOf(workers: PoolWorker[]): () => void {
  const release = () => stopAll(workers);
  if (workers.length > 0) abandoned.register(release, workers);
  return release;
}

function stopAll(workers: PoolWorker[]): void {
  for (const worker of workers.splice(0)) worker.terminate();
}
