import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "vitest";

const BUILD_LIMIT = 200_000;
const OTHER_SCRIPTS_LIMIT = 45_000;

/** Of the scripts among `paths`, each counted once and gzipped, the largest is the build. */
export function expectSmallDownload(folder: string, paths: string[]) {
  const scripts = [...new Set(paths)].filter((path) => path.endsWith(".js"));
  const [build, ...others] = scripts
    .map((path) => gzipSync(readFileSync(join(folder, path))).length)
    .sort((a, b) => b - a);
  expect(build).toBeLessThanOrEqual(BUILD_LIMIT);
  expect(others.reduce((sum, size) => sum + size, 0)).toBeLessThanOrEqual(OTHER_SCRIPTS_LIMIT);
}
