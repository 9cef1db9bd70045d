// What loading needs from Node.
import * as single from "#glue/single";
import { source } from "#text/worker-source";
import type { Build, BuildName, PoolWorker } from "./host.js";
import { unpackBuild } from "./packed.js";

/** Reading the binary's own file is far quicker than unpacking it. A bundled program has only the packed builds. */
export async function compileBuild(name: BuildName): Promise<Build> {
  let binary: BufferSource;
  try {
    // An import of node:fs would load streams too. The base is apart so that bundlers do not try to follow the URL.
    const base = import.meta.url;
    binary = process.getBuiltinModule("node:fs").readFileSync(new URL(`../wasm/laneops-${name}.wasm`, base));
  } catch {
    return unpackBuild(name);
  }
  const { createNative } = name.endsWith("single") ? single : await import("#glue/threads");
  return { createNative, module: new WebAssembly.Module(binary) };
}

/**
 * Makes a worker thread look enough like a Web Worker. With a space before `require`, tools that guess a file's format
 * from its text take the whole bundle for CommonJS.
 */
const WEB_WORKER_SCOPE = `
const {parentPort}=require("node:worker_threads");
globalThis.postMessage = (data) => parentPort.postMessage(data);
parentPort.on("message", (data) => onmessage({ data }));
`;

export async function startWorker(): Promise<PoolWorker> {
  const { Worker } = await import("node:worker_threads");
  // The parent's flags, such as --input-type, would change how the script is read.
  const worker = new Worker(WEB_WORKER_SCOPE + source, { eval: true, execArgv: [] });
  await new Promise((resolve, reject) => worker.once("message", resolve).once("error", reject));
  worker.unref();
  return worker;
}
