import { describe, expect, inject, test } from "vitest";
import { run, tool } from "../support/run.ts";

describe.each(["jsdom", "node"])("Jest's %s environment", (environment) => {
  test.each([
    ["jest.spec.cjs", []],
    ["jest.spec.js", ["--experimental-vm-modules"]],
  ])("runs %s", async (spec, nodeFlags) => {
    const flags = ["--json", "--no-cache", "--no-watchman", `--env=${environment}`, `--testMatch=**/${spec}`];
    // Other tests leave copies of the package in the app's folder, and Jest refuses a name that it finds twice.
    flags.push("--modulePathIgnorePatterns=/unbundled-");
    const outcome = JSON.parse(await run(inject("app"), "node", ...nodeFlags, tool("jest"), ...flags));
    expect(outcome).toMatchObject({ success: true, numPassedTests: 2 });
  });
});
