import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/exchange/*.test.ts"],
    testTimeout: 60_000,
    server: { deps: { external: [/js\/dist/] } },
  },
});
