// Node, Deno and Bun.
import { IMPORTS } from "./files.js";
import type { Host, Starter } from "./host.js";
import { compilePacked } from "./packed.js";

/**
 * Makes a worker thread look like a Web Worker. With a space before `require`, tools that guess a file's format from
 * its text take the whole bundle for CommonJS.
 */
const WEB_WORKER_SCOPE = `{
const {parentPort,workerData}=require("node:worker_threads");
const scope = {
  ...workerData,
  self: globalThis,
  WorkerGlobalScope: Object,
  location: {},
  onmessage: null,
  postMessage: (data) => parentPort.postMessage(data),
};
for (const [name, value] of Object.entries(scope)) Object.defineProperty(globalThis, name, { value, writable: true });
parentPort.on("message", (data) => onmessage({ data }));
}`;

async function threadStarter(): Promise<Starter> {
  const [{ Worker }, { default: text }] = await Promise.all([import("node:worker_threads"), IMPORTS["threads-text"]()]);
  return (options, onError) => {
    // The parent's flags, such as --input-type, would change how the script is read.
    const thread = new Worker(WEB_WORKER_SCOPE + text, { eval: true, execArgv: [], workerData: options });
    const worker = {
      onmessage(_event: { data: unknown }) {},
      postMessage: (data: unknown) => thread.postMessage(data),
      terminate: () => thread.terminate(),
      unref: () => thread.unref(),
    };
    thread.on("message", (data) => worker.onmessage({ data })).on("error", onError);
    return worker;
  };
}

/** Undefined in a bundled program, which has left the package's folder behind. */
function readInstalled(file: string): BufferSource | undefined {
  try {
    // Bundlers rewrite whatever looks like `new URL(file, import.meta.url)`, each in its own way.
    const url = new URL(import.meta.url);
    url.pathname += `/../../wasm/${file}`;
    // An import of node:fs would load streams too.
    return process.getBuiltinModule("node:fs").readFileSync(url);
  } catch {
    return undefined;
  }
}

export const host: Host = {
  async compile(name) {
    // Reading the binary's own file is far quicker than unpacking it.
    const binary = readInstalled(`laneops-${name}.wasm`);
    return binary ? new WebAssembly.Module(binary) : compilePacked((await IMPORTS[name]()).default);
  },
  readFile: async (path) => (await import("node:fs/promises")).readFile(path),
  threads: { glue: IMPORTS.threads, starters: [threadStarter] },
};
