// The page's end of a worker. Cancelling ends the worker, and the next job starts another.
import { type Remote, wrap } from "comlink";
import type { Jobs } from "./worker.ts";

export class Cancelled extends Error {
  override name = "Cancelled";
  override message = "Cancelled.";
}

export type JobName = keyof Jobs;
export type JobResult<Name extends JobName> = Awaited<ReturnType<Jobs[Name]>>;

export class Engine {
  #running: { worker: Worker; jobs: Remote<Jobs> } | undefined;
  readonly #waiting = new Set<(reason: Error) => void>();

  get isBusy(): boolean {
    return this.#waiting.size > 0;
  }

  run<Name extends JobName>(name: Name, ...args: Parameters<Jobs[Name]>): Promise<JobResult<Name>> {
    this.#running ??= this.#start();
    const job = this.#running.jobs[name] as unknown as (...args: unknown[]) => Promise<JobResult<Name>>;
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      job(...args)
        .then(resolve, reject)
        .finally(() => this.#waiting.delete(reject));
    });
  }

  cancel(reason: Error = new Cancelled()): void {
    this.#running?.worker.terminate();
    this.#running = undefined;
    for (const reject of this.#waiting) reject(reason);
    this.#waiting.clear();
  }

  #start() {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onerror = (event) => this.cancel(new Error(event.message ?? "The worker did not load. Reload the page."));
    return { worker, jobs: wrap<Jobs>(worker) };
  }
}

/** The worker that the panels share. */
export const engine = new Engine();
