// What loading needs from a page or a Web Worker.
import type { PoolWorker } from "./host.js";

export { unpackBuild as compileBuild } from "./packed.js";

/**
 * Undefined where memory cannot be shared or no worker starts. The script is a file, which a strict content security
 * policy allows. Where a bundler has not copied that, or it is on another origin, its text does instead.
 */
export async function startWorker(): Promise<PoolWorker | undefined> {
  if (!globalThis.crossOriginIsolated) return undefined;
  try {
    return await start(new URL("./laneops-worker.js", import.meta.url));
  } catch {
    const { source } = await import("#text/worker-source");
    const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    return start(url)
      .catch(() => undefined)
      .finally(() => URL.revokeObjectURL(url));
  }
}

/** The script's first message says that it runs. Emscripten knows its threads by the name. */
function start(script: URL | string): Promise<Worker> {
  return new Promise((resolve, reject) => {
    const worker = new Worker(script, { type: "module", name: "em-pthread" });
    worker.onmessage = () => resolve(worker);
    worker.onerror = reject;
  });
}
