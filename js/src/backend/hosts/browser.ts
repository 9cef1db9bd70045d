// What loading needs from a page or a Web Worker.
import { source } from "#text/worker-source";
import type { PoolWorker } from "./host.js";

export { unpackBuild as compileBuild } from "./packed.js";

/**
 * Undefined where memory cannot be shared or no worker starts. The script is a file, which a strict content security
 * policy allows. Where a bundler has not copied that, or it is on another origin, its text does instead.
 */
export async function startWorker(): Promise<PoolWorker | undefined> {
  if (!globalThis.crossOriginIsolated) return undefined;
  try {
    // Bundlers recognise only this exact form.
    return await started(new Worker(new URL("./laneops-worker.js", import.meta.url), { type: "module" }));
  } catch {
    return startFromText().catch(() => undefined);
  }
}

async function startFromText(): Promise<Worker> {
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  return started(new Worker(url)).finally(() => URL.revokeObjectURL(url));
}

/** The script's first message says that it runs. */
function started(worker: Worker): Promise<Worker> {
  return new Promise((resolve, reject) => {
    worker.onmessage = () => resolve(worker);
    worker.onerror = reject;
  });
}
