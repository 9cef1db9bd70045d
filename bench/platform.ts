// What a run was made on.
import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism, cpus, machine, totalmem, type } from "node:os";
import { join } from "node:path";
import { instanceOf } from "./js/laneops.ts";
import type { Worker } from "./native/worker.ts";
import manifest from "./package.json" with { type: "json" };
import type { Platform } from "./report/results.ts";
import { output } from "./setup.ts";

const NATIVE_PEERS = ["pytorch", "numpy", "scipy", "onnxruntime", "mkl", "libopenblas", "eigen"];

export function hardware(): string {
  const memory = Math.round(totalmem() / 2 ** 30);
  return `${cpus()[0].model}, ${availableParallelism()} cores, ${memory} GiB, ${type()} on ${machine()}`;
}

export async function jsPlatform(): Promise<Platform> {
  const { target, relaxedSimd } = (await instanceOf(1)).info();
  const { "onnx-proto": _, ...peers } = manifest.dependencies;
  return {
    target: relaxedSimd ? `${target} with relaxed SIMD` : target,
    versions: { Node: process.versions.node, ...peers },
    tile: JSON.parse(output(process.execPath, "build/wasm/bench/bench_tile.cjs")),
  };
}

function condaVersions(prefix: string): [string, string][] {
  const folder = join(prefix, "conda-meta");
  return readdirSync(folder)
    .filter((file) => NATIVE_PEERS.some((name) => new RegExp(`^${name}-\\d`).test(file)))
    .map((file) => JSON.parse(readFileSync(join(folder, file), "utf8")))
    .map(({ name, version }) => [name, version]);
}

export async function nativePlatform(worker: Worker, folder: string): Promise<Platform> {
  // Eigen comes with the toolchain.
  const prefixes = [worker.environment, process.env.CMAKE_PREFIX_PATH ?? worker.environment];
  return {
    target: await worker.ask("target"),
    versions: Object.fromEntries(prefixes.flatMap(condaVersions)),
    tile: JSON.parse(output(join(folder, "bench_tile"))),
  };
}
