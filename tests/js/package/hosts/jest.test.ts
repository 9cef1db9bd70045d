import { expect, inject, test } from "vitest";
import { run, tool } from "../support/run.ts";

test.each(["jsdom", "node"])("Jest runs the package in its %s environment", async (environment) => {
  const flags = ["--json", "--no-cache", "--no-watchman", `--env=${environment}`, "--testMatch=**/*.spec.cjs"];
  const outcome = JSON.parse(await run(inject("app"), tool("jest"), ...flags));
  expect(outcome).toMatchObject({ success: true, numPassedTests: 2 });
});
