// What loading needs from Node.
import type { PoolWorker } from "../native.js";

export async function unpack(packed: string): Promise<BufferSource> {
  return Buffer.from(packed, "base64");
}

/** Makes a worker thread look like the Web Worker that Emscripten's glue expects. */
const WEB_WORKER_SCOPE = `
const { parentPort } = require("node:worker_threads");
Object.assign(globalThis, { self: globalThis, name: "em-pthread", WorkerGlobalScope: Object, location: {} });
globalThis.postMessage = (data) => parentPort.postMessage(data);
parentPort.on("message", (data) => self.onmessage({ data }));
`;

export async function startWorker(): Promise<PoolWorker> {
  const [{ Worker }, { source }] = await Promise.all([import("node:worker_threads"), import("#build/worker-source")]);
  // The parent's flags, such as --input-type, would change how the script is read.
  const thread = new Worker(WEB_WORKER_SCOPE + source, { eval: true, execArgv: [] });
  await new Promise((resolve, reject) => thread.once("message", resolve).once("error", reject));
  const worker: PoolWorker = {
    onmessage: null,
    postMessage: (message) => thread.postMessage(message),
    terminate: () => thread.terminate(),
  };
  thread.on("message", (data) => {
    // The next message ends its loading. From then on it must not keep the process alive.
    thread.unref();
    worker.onmessage?.({ data } as MessageEvent);
  });
  return worker;
}
