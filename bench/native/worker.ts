// This side of worker.py.
import { spawn } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { type Data, STORAGE } from "../problems/dtypes.ts";
import type { Problem } from "../problems/problem.ts";
import {
  bytesOf,
  flopsOf,
  isLinalg,
  outputsOf,
  type Row,
  reducedAxes,
  scaleShape,
  storedAs,
  viewOf,
} from "../problems/row.ts";

const BUILD = join(import.meta.dirname, "../../build/native/bench");
const ONE_THREAD = { OMP_NUM_THREADS: "1", MKL_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
/** These would keep OpenBLAS from detecting the processor. */
const UNSET = { OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };

export class Worker {
  /** The conda prefix that holds Python and the peers. */
  readonly environment: string;
  readonly #exchange = mkdtempSync(join(tmpdir(), "laneops-bench-"));
  readonly #process;
  readonly #replies;

  constructor(environment: string) {
    this.environment = environment;
    const script = join(import.meta.dirname, "worker.py");
    this.#process = spawn(join(environment, "bin/python"), ["-BEs", "-Wignore", script, BUILD, this.#exchange], {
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

  async open(problem: Problem, withPeers: boolean): Promise<void> {
    const { row } = problem;
    const inputs = (["x", "b", "scales", "zeroPoints"] as const).filter((name) => problem[name]);
    for (const name of inputs) writeFileSync(join(this.#exchange, name), problem[name] as Data);
    const onnx = withPeers ? (await import("../problems/onnx-model.ts")).onnxModelOf(row, problem) : undefined;
    await this.ask("open", {
      row,
      inputs,
      view: viewOf(row),
      outputs: outputsOf(row),
      reducedAxes: reducedAxes(row),
      storedShape: storedAs(row).shape,
      scaleShape: scaleShape(row),
      bytesMoved: bytesOf(row),
      flops: isLinalg(row) ? flopsOf(row) : undefined,
      onnx: onnx && { ...onnx, bytes: Buffer.from(onnx.bytes).toString("base64") },
    });
  }

  /** Calls a contender once. */
  async answer(name: string, row: Row): Promise<{ seconds: number; outputs: Data[] }> {
    const seconds = await this.ask<number>("answer", name);
    const outputs = outputsOf(row).map(({ dtype }, index) => {
      const bytes = readFileSync(join(this.#exchange, String(index)));
      const Storage = STORAGE[dtype];
      return new Storage(bytes.buffer, bytes.byteOffset, bytes.length / Storage.BYTES_PER_ELEMENT);
    });
    return { seconds, outputs };
  }

  [Symbol.dispose](): void {
    this.#process.stdin.end();
  }
}
