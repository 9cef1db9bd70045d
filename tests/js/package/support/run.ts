import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";

export const repository = join(import.meta.dirname, "../../../..");

/** A user's environment: their own PATH, and nothing of this repository's toolchain or of the npm that runs the tests. */
export const userEnvironment = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|LANEOPS_ROOT|NODE_ENV)/.test(name))),
  PATH: process.env.LANEOPS_HOST_PATH ?? process.env.PATH,
};

/** The program's output. It must succeed and exit by itself. */
export async function run(cwd: string, program: string, ...args: string[]) {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env: userEnvironment, maxBuffer: 1 << 26 });
  return stdout;
}
