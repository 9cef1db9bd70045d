import { readFileSync } from "node:fs";
import { join } from "node:path";
import { publint } from "publint";
import { expect, inject, test } from "vitest";
import { run } from "../support/run.ts";

const tarball = inject("tarball");

test("publint finds no error or warning", async () => {
  const { messages } = await publint({
    pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer },
    level: "warning",
  });
  expect(messages).toEqual([]);
});

test("the types are right under every module resolution", async () => {
  const attw = join(import.meta.dirname, "../node_modules/.bin/attw");
  expect(await run(inject("app"), attw, tarball)).toContain("No problems found");
});
