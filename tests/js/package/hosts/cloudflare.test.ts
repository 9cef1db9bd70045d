import { readdirSync } from "node:fs";
import { join } from "node:path";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { inject, onTestFinished, test } from "vitest";
import { expectTour } from "../support/expect-tour.ts";
import { run, tool } from "../support/run.ts";

const app = inject("app");

test.each([
  ["2024-01-01", []],
  ["2026-01-01", ["nodejs_compat"]],
])("wrangler's bundle runs in the workerd of %s, with the flags %j", async (compatibilityDate, flags) => {
  const folder = join(app, `built-by-wrangler-${flags}`);
  const options = ["--name=tour", `--outdir=${folder}`, `--compatibility-date=${compatibilityDate}`];
  options.push(...flags.map((flag) => `--compatibility-flag=${flag}`));
  await run(app, process.execPath, tool("wrangler"), "deploy", "--dry-run", "cloudflare.js", ...options);

  const binaries = readdirSync(folder).filter((file) => file.endsWith(".wasm"));
  const settings = convertV4MiniflareOptions({
    modulesRoot: folder,
    modules: [
      { type: "ESModule", path: join(folder, "cloudflare.js") },
      ...binaries.map((file) => ({ type: "CompiledWasm", path: join(folder, file) })),
    ],
    compatibilityDate,
    compatibilityFlags: flags,
    // It would otherwise ask Cloudflare where this machine is.
    cf: false,
  });
  const workerd = new Miniflare(settings);
  onTestFinished(() => workerd.dispose());
  expectTour(await (await workerd.dispatchFetch("http://localhost/")).json(), 1);
});
