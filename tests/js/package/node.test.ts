import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { describe, expect, inject, test } from "vitest";
import { expectSmallDownload } from "./support/download.ts";
import { expectTour } from "./support/expect-tour.ts";
import { run } from "./support/run.ts";

const app = inject("app");
const installed = join(app, "node_modules/laneops");

describe.each([
  ["the user's Node", "node"],
  ["the toolchain's Node", process.execPath],
])("%s", (_, node) => {
  describe.each(["import.js", "require.cjs", "node-worker.js"])("%s", (script) => {
    test.each([1, 2])("runs on %i thread(s) and exits by itself", async (threads) => {
      expectTour(JSON.parse(await run(app, node, script, `${threads}`)), threads);
    });
  });
});

test("installing brings no other package and runs no script", () => {
  const { packages } = JSON.parse(readFileSync(join(app, "package-lock.json"), "utf8"));
  expect(Object.keys(packages)).toEqual(["", "node_modules/laneops"]);
  expect(packages["node_modules/laneops"]).not.toHaveProperty("hasInstallScript");
});

test.each(["simd", "relaxed"])("all that a page fetches for the %s build with threads is within the limits", (simd) => {
  const files = ["index.js", `laneops-${simd}-threads.js`, "laneops-threads.js"];
  expectSmallDownload(join(installed, "js/dist/browser"), files);
});

test("the files for browsers name no Node built-in", () => {
  const folder = join(installed, "js/dist/browser");
  const source = readdirSync(folder)
    .map((file) => readFileSync(join(folder, file), "utf8"))
    .join("\n");
  const imported = [...source.matchAll(/\b(?:from|import|require)\s*\(?\s*["'`]([^"'`]+)/g)].map((match) => match[1]);
  expect(imported).toContain("./laneops-simd-single.js");
  expect(imported.filter(isBuiltin)).toEqual([]);
  expect(source).not.toMatch(/["'`]node:/);
});
