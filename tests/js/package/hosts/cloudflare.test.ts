import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Miniflare } from "miniflare";
import { inject, onTestFinished, test } from "vitest";
import { expectTour } from "../support/expect-tour.ts";
import { run, tool } from "../support/run.ts";

const app = inject("app");
const compatibilityDate = "2025-01-01";

test.each([[[]], [["nodejs_compat"]]])("wrangler's bundle runs in workerd, with the flags %j", async (flags) => {
  const folder = join(app, `built-by-wrangler-${flags}`);
  const options = ["--name=tour", `--outdir=${folder}`, `--compatibility-date=${compatibilityDate}`];
  options.push(...flags.map((flag) => `--compatibility-flag=${flag}`));
  await run(app, process.execPath, tool("wrangler"), "deploy", "--dry-run", "cloudflare.js", ...options);

  const binaries = readdirSync(folder).filter((file) => file.endsWith(".wasm"));
  const workerd = new Miniflare({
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
  onTestFinished(() => workerd.dispose());
  expectTour(await (await workerd.dispatchFetch("http://localhost/")).json(), 1);
});
