// Installs and builds what a run needs. Each step is quick when it has nothing to do, and reports on stderr.
import { execFileSync } from "node:child_process";
import { join } from "node:path";

const ROOT = join(import.meta.dirname, "..");

function run(command: string, ...parameters: string[]): void {
  execFileSync(command, parameters, { cwd: ROOT, stdio: ["ignore", process.stderr, process.stderr] });
}

export function output(command: string, ...parameters: string[]): string {
  return execFileSync(command, parameters, {
    cwd: ROOT,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  }).trim();
}

export function installJsPeers(): void {
  run("scripts/toolchain", "--node-modules", "bench");
}

/** Gives the conda prefix that holds Python and the native peers. */
export function installNativePeers(): string {
  return output("scripts/toolchain", "--environment", "bench/native/peers.txt");
}

export const nativeFolder = (preset: string): string => join(ROOT, "build", preset, "bench");

export function buildJs(withTile: boolean): void {
  run("npm", "run", "--silent", "build");
  if (withTile) run("scripts/build", "wasm", "bench_tile");
}

export function buildNative(preset: string, withTile: boolean, withPeers: boolean): void {
  const tile = withPeers ? ["bench_tile", "bench_peers"] : ["bench_tile"];
  run("scripts/build", preset, "bench_calls", ...(withTile ? tile : []));
}
