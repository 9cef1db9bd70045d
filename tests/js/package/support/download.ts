import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

export const DOWNLOAD_LIMIT = 200_000;

/** Of the scripts among `paths`, each counted once. */
export function gzippedSize(folder: string, paths: string[]) {
  const scripts = [...new Set(paths)].filter((path) => path.endsWith(".js"));
  return scripts.reduce((sum, path) => sum + gzipSync(readFileSync(join(folder, path))).length, 0);
}
