import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/js/*.test.ts"],
    testTimeout: 120_000,
    execArgv: ["--expose-gc"],
    // The tests import the built package by its name, and Node must load it as it would for a user.
    server: { deps: { external: [/js\/dist/] } },
  },
});
