// Each bundler gets its entry points and an output folder, and no setting on the package's account.
import { join } from "node:path";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import * as vite from "vite";
import * as vite7 from "vite7";
import { beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import webpack from "webpack";
import { expectSmallDownload } from "../support/download.ts";
import { expectTour } from "../support/expect-tour.ts";
import { visit } from "./chromium.ts";
import { ENTRIES, ISOLATED, STRICT, serve, writePages } from "./server.ts";

const app = inject("app");
writePages(app);

const input = ENTRIES.map((entry) => join(app, `${entry}.html`));
const BUNDLERS = {
  vite8: (outDir: string) => vite.build({ root: app, logLevel: "warn", build: { outDir, rolldownOptions: { input } } }),
  vite7: (outDir: string) => vite7.build({ root: app, logLevel: "warn", build: { outDir, rollupOptions: { input } } }),
  async webpack(path: string) {
    const entry = Object.fromEntries(ENTRIES.map((name) => [name, `./${name}.js`]));
    const stats = await promisify(webpack)({ context: app, mode: "production", entry, output: { path } });
    // As base64, a build is just over the 244 KiB at which webpack hints at a file's size.
    const sizeHint = { code: "WARN_WEBPACK_ASSETS_OVER_SIZE_LIMIT" };
    expect(stats.toJson("errors-warnings")).toMatchObject({ errors: [], warnings: [sizeHint] });
    writePages(path);
  },
  async esbuild(outdir: string) {
    const entryPoints = [...ENTRIES, "worker"].map((entry) => join(app, `${entry}.js`));
    const { warnings } = await esbuild.build({
      entryPoints,
      outdir,
      bundle: true,
      minify: true,
      format: "esm",
      splitting: true,
    });
    expect(warnings).toEqual([]);
    writePages(outdir);
  },
};

describe.each(Object.keys(BUNDLERS))("built by %s", (bundler) => {
  const site = join(app, `built-by-${bundler}`);
  // esbuild does not copy the threads' script, so they start from a blob.
  const policyForThreads = `${STRICT["Content-Security-Policy"]}${bundler === "esbuild" ? "; worker-src 'self' blob:" : ""}`;
  beforeAll(async () => void (await BUNDLERS[bundler](site)));

  test.each(ENTRIES)("%s.js runs under a strict content security policy, on one build", async (entry) => {
    const { origin, requested } = await serve(site, STRICT);
    expectTour(await visit(`${origin}/${entry}.html`), 1);
    expectSmallDownload(site, requested);
  });

  test.each(ENTRIES)("%s.js runs on two threads when isolated", async (entry) => {
    const { origin } = await serve(site, { ...ISOLATED, "Content-Security-Policy": policyForThreads });
    expectTour(await visit(`${origin}/${entry}.html?threads=2`), 2);
  });
});

describe.each([vite, vite7])("the dev server of Vite $version", ({ createServer }) => {
  test.each(ENTRIES)("runs %s.js on one thread and on two", async (entry) => {
    const server = await createServer({
      root: app,
      logLevel: "warn",
      server: { host: "127.0.0.1", headers: ISOLATED },
    });
    onTestFinished(() => server.close());
    const [address] = (await server.listen()).resolvedUrls.local;
    for (const threads of [1, 2]) expectTour(await visit(`${address}${entry}.html?threads=${threads}`), threads);
  });
});
