import { join } from "node:path";
import { describe, inject, test } from "vitest";
import { expectTour } from "../support/expect-tour.ts";
import { repository, run } from "../support/run.ts";

const app = inject("app");
const prefix = await run(repository, "scripts/toolchain", "--environment", join(import.meta.dirname, "runtimes.txt"));
const program = (name: string) => join(prefix.trim(), "bin", name);

describe.each([
  ["deno", ["run"]],
  ["bun", []],
])("%s", (name, flags) => {
  test.each([1, 2])("runs on %i thread(s) and exits by itself", async (threads) => {
    expectTour(JSON.parse(await run(app, program(name), ...flags, "import.js", `${threads}`)), threads);
  });
});
