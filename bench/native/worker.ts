// This side of worker.py.
import { spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { type Data, type DType, STORAGE } from "../problems/dtypes.ts";

const ONE_THREAD = { OMP_NUM_THREADS: "1", MKL_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
/** These would keep OpenBLAS from detecting the processor. */
const UNSET = { OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };

export class Worker {
  /** The conda prefix that holds Python and the peers. */
  readonly environment: string;
  readonly #exchange = mkdtempSync(join(tmpdir(), "laneops-bench-"));
  readonly #files = new Map<ArrayBufferView, string>();
  readonly #process;
  readonly #replies;

  constructor(environment: string, build: string) {
    this.environment = environment;
    const script = join(import.meta.dirname, "worker.py");
    this.#process = spawn(join(environment, "bin/python"), ["-BEs", "-Wignore", script, build, this.#exchange], {
      env: { ...process.env, ...ONE_THREAD, ...UNSET },
      stdio: ["pipe", "pipe", "inherit"],
    });
    // `ask` reports a worker that has died.
    this.#process.stdin.on("error", () => {});
    this.#replies = createInterface(this.#process.stdout)[Symbol.asyncIterator]();
  }

  async ask<T>(method: string, ...parameters: unknown[]): Promise<T> {
    this.#process.stdin.write(`${JSON.stringify([method, ...parameters])}\n`);
    const line = await this.#replies.next();
    if (line.done) throw new Error("the native worker has died");
    const { result, error } = JSON.parse(line.value);
    if (error !== undefined) throw new Error(error);
    return result;
  }

  async beginRow(): Promise<void> {
    for (const name of this.#files.values()) rmSync(join(this.#exchange, name));
    this.#files.clear();
    await this.ask("begin_row");
  }

  /** The name under which the worker can read `data`, until the next row. */
  share(data: ArrayBufferView): string {
    let name = this.#files.get(data);
    if (!name) {
      name = `file${this.#files.size}`;
      writeFileSync(join(this.#exchange, name), new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
      this.#files.set(data, name);
    }
    return name;
  }

  /** Calls a contender once. */
  async answer(name: string, dtype: DType): Promise<{ seconds: number; data: Data }> {
    const seconds = await this.ask<number>("answer", name);
    const bytes = readFileSync(join(this.#exchange, "answer"));
    const Storage = STORAGE[dtype];
    return { seconds, data: new Storage(bytes.buffer, bytes.byteOffset, bytes.length / Storage.BYTES_PER_ELEMENT) };
  }

  [Symbol.dispose](): void {
    this.#process.stdin.end();
  }
}
