import { readFileSync } from "node:fs";
import { publint } from "publint";
import { expect, inject, test } from "vitest";
import { run, tool } from "../support/run.ts";

const tarball = inject("tarball");

test("publint finds no error or warning", async () => {
  const { messages } = await publint({
    pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer },
    level: "warning",
  });
  expect(messages).toEqual([]);
});

test("the types are right under every module resolution", async () => {
  expect(await run(inject("app"), tool("attw"), tarball)).toContain("No problems found");
});
