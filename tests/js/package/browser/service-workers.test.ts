// Hosts that forbid `import()`.
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { chromium } from "playwright-core";
import { expect, inject, onTestFinished, test } from "vitest";
import { expectTour } from "../support/expect-tour.ts";
import { executablePath } from "./chromium.ts";
import { STRICT, serve } from "./server.ts";
import { unbundledSite } from "./unbundled.ts";

const app = inject("app");
const script = readFileSync(join(app, "service-worker.js"), "utf8");

async function bundled(contents: string) {
  const folder = mkdtempSync(join(app, "service-worker-"));
  const outfile = join(folder, "worker.js");
  await esbuild.build({ stdin: { contents, resolveDir: app }, outfile, bundle: true, format: "esm" });
  return folder;
}

async function launch(args: string[] = []) {
  const options = { executablePath, args, ignoreDefaultArgs: ["--disable-extensions"] };
  const context = await chromium.launchPersistentContext("", options);
  onTestFinished(() => context.close());
  return context;
}

async function outcomeIn(context) {
  const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent("serviceworker", { timeout: 0 }));
  await expect.poll(() => worker.evaluate(() => "outcome" in self), { timeout: 60_000 }).toBe(true);
  return worker.evaluate(() => self.outcome);
}

async function outcomeOnSite(folder: string) {
  writeFileSync(join(folder, "index.html"), "<!doctype html>");
  const { origin } = await serve(folder, STRICT);
  const context = await launch();
  const page = await context.newPage();
  await page.goto(origin);
  await page.evaluate(() => navigator.serviceWorker.register("worker.js", { type: "module" }));
  return outcomeIn(context);
}

test("a module service worker runs laneops/inline", async () => {
  expectTour(await outcomeOnSite(await bundled(script)), 1);
});

test("a service worker that imports the usual entry is told of laneops/inline", async () => {
  const folder = unbundledSite();
  writeFileSync(join(folder, "worker.js"), script.replace("laneops/inline", "./laneops/js/dist/browser/index.js"));
  expect(await outcomeOnSite(folder)).toEqual({ error: expect.stringMatching(/disallowed.*"laneops\/inline"/) });
});

test("the background worker of a Manifest V3 extension runs laneops/inline", async () => {
  const folder = await bundled(script);
  const manifest = {
    manifest_version: 3,
    name: "tour",
    version: "1",
    background: { service_worker: "worker.js", type: "module" },
    content_security_policy: { extension_pages: "script-src 'self' 'wasm-unsafe-eval'" },
  };
  writeFileSync(join(folder, "manifest.json"), JSON.stringify(manifest));
  expectTour(await outcomeIn(await launch([`--load-extension=${folder}`])), 1);
});
