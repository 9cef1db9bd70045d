import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inject, onTestFinished, test } from "vitest";
import which from "which";
import { expectTour } from "../support/expect-tour.ts";
import { ISOLATED, STRICT, serve } from "./server.ts";
import { unbundledSite } from "./unbundled.ts";

test("Firefox runs the package on two threads", async () => {
  const { origin, report } = await serve(unbundledSite(), { ...STRICT, ...ISOLATED });
  const profile = mkdtempSync(join(inject("app"), "firefox-"));
  // A new profile would otherwise call Mozilla's services.
  writeFileSync(join(profile, "user.js"), 'user_pref("network.dns.disabled", true);');
  const program = process.env.FIREFOX ?? which.sync("firefox");
  const firefox = spawn(program, ["--headless", "--profile", profile, `${origin}/page.html?threads=2`], {
    stdio: "ignore",
  });
  const exited = once(firefox, "exit");
  onTestFinished(async () => {
    firefox.kill();
    await exited;
  });
  expectTour(await Promise.race([report, exited]), 2);
});
