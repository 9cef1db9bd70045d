import { basename } from "node:path";
import { describe, expect, test } from "vitest";
import { expectSmallDownload } from "../support/download.ts";
import { expectTour } from "../support/expect-tour.ts";
import { visit } from "./chromium.ts";
import { ENTRIES, ISOLATED, STRICT, serve } from "./server.ts";
import { unbundledSite } from "./unbundled.ts";

const site = unbundledSite();

function hideRelaxedSimd() {
  const { validate } = WebAssembly;
  // The opcodes of relaxed SIMD are 0xfd and then 0x100 or more, in two bytes.
  WebAssembly.validate = (bytes) => validate(bytes) && !bytes.some((byte, i) => byte === 0xfd && bytes[i + 2] === 2);
}

describe.each([...ENTRIES.map((entry) => [entry, "relaxed", undefined]), ["page", "simd", hideRelaxedSimd]])(
  "%s.js as a plain module, on the %s build, under a strict content security policy",
  (entry, simd, before) => {
    test.each([
      { asked: 1, isolated: false, threads: 1, files: [`laneops-${simd}-single.js`] },
      { asked: 4, isolated: false, threads: 1, files: [`laneops-${simd}-single.js`] },
      { asked: 3, isolated: true, threads: 3, files: [`laneops-${simd}-threads.js`, "laneops-threads.js"] },
    ])(
      "$asked thread(s), isolated: $isolated, runs on $threads and fetches one build of at most 200 kB",
      async ({ asked, isolated, threads, files }) => {
        const { origin, requested } = await serve(site, { ...STRICT, ...(isolated && ISOLATED) });
        expectTour(await visit(`${origin}/${entry}.html?threads=${asked}`, before), threads);

        const downloads = [...new Set(requested)].filter((path) => path.startsWith("/laneops/"));
        expect(downloads.map((path) => basename(path)).sort()).toEqual(["index.js", ...files].sort());
        expectSmallDownload(site, downloads);
      },
    );
  },
);

test("an engine without SIMD is told so, and fetches no build", async () => {
  const { origin, requested } = await serve(site);
  const report = await visit(`${origin}/page.html`, () => {
    WebAssembly.validate = () => false;
  });
  expect(report).toEqual({ error: expect.stringContaining("needs WebAssembly SIMD") });
  expect(requested.filter((path) => path.includes("laneops-"))).toEqual([]);
});
