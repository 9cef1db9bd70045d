import { cpSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inject } from "vitest";
import { writePages } from "./server.ts";

/** A site with no build step: the app's scripts import the package's browser entry by its path. */
export function unbundledSite() {
  const app = inject("app");
  const site = mkdtempSync(join(app, "unbundled-"));
  cpSync(join(app, "node_modules/laneops"), join(site, "laneops"), { recursive: true });
  const entry = JSON.parse(readFileSync(join(site, "laneops/package.json"), "utf8")).exports["."].default.default;
  for (const script of ["page.js", "worker-page.js", "worker.js", "report.js", "tour.js"]) {
    const source = readFileSync(join(app, script), "utf8");
    writeFileSync(join(site, script), source.replace('"laneops"', `"./${join("laneops", entry)}"`));
  }
  writePages(site);
  return site;
}
