import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

/** Runs a module's text in a process of its own, inside the package so that it can import it, and returns its output. */
export async function runModule(source, flags = []) {
  const options = { cwd: ROOT, timeout: 100_000 };
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    [...flags, "--expose-gc", "--input-type=module", "--eval", source],
    options,
  );
  return stdout + stderr;
}
