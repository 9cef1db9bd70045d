import { rm } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { onTestFinished, test } from "vitest";
import { expectTour } from "../support/expect-tour.ts";
import { createApp } from "../support/install.ts";
import { repository, run } from "../support/run.ts";

test("installing the repository's last commit builds a package that works", { timeout: 1_200_000 }, async () => {
  const app = await createApp();
  onTestFinished(() => rm(app, { recursive: true }));
  await run(app, "npm", "install", "--no-audit", `git+${pathToFileURL(repository)}`);
  expectTour(JSON.parse(await run(app, "node", "import.js", "1")), 1);
});
