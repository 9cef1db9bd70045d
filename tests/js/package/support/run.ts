import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";

export const repository = join(import.meta.dirname, "../../../..");

/** A user's environment: their own PATH, and nothing of this repository's toolchain or of the npm that runs the tests. */
export const userEnvironment = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|LANEOPS_ROOT|NODE_ENV)/.test(name))),
  PATH: process.env.LANEOPS_HOST_PATH ?? process.env.PATH,
  // No tool is to call its makers.
  DO_NOT_TRACK: "1",
  DENO_NO_UPDATE_CHECK: "1",
  NEXT_TELEMETRY_DISABLED: "1",
  NEXT_IGNORE_INCORRECT_LOCKFILE: "1",
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_HIDE_BANNER: "true",
};

/** A program of this folder's package.json. */
export const tool = (name: string) => join(import.meta.dirname, "../node_modules/.bin", name);

/** The program's output. It must succeed and exit by itself. */
export async function run(cwd: string, program: string, ...args: string[]) {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env: userEnvironment, maxBuffer: 1 << 26 });
  return stdout;
}
