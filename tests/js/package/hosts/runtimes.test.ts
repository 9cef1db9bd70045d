import { join } from "node:path";
import { describe, expect, inject, test } from "vitest";
import { expectTour } from "../support/expect-tour.ts";
import { repository, run } from "../support/run.ts";

const app = inject("app");
const prefix = await run(repository, "scripts/toolchain", "--environment", join(import.meta.dirname, "runtimes.txt"));
const program = (name: string) => join(prefix.trim(), "bin", name);

describe.each([
  ["deno", ["run", "--allow-read"]],
  ["bun", []],
])("%s", (name, flags) => {
  test.each([1, 2])("runs on %i thread(s) and exits by itself", async (threads) => {
    expectTour(JSON.parse(await run(app, program(name), ...flags, "import.js", `${threads}`)), threads);
  });
});

test("Deno needs no permission", async () => {
  expect(JSON.parse(await run(app, program("deno"), "run", "import.js", "1")).wrongRoots).toBe(0);
});
