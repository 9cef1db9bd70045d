import { defineConfig } from "@playwright/test";
import which from "which";

// The built site is served below the root and with no special header, as a static host would serve it.
const [port, base] = [4179, "/some/folder/"];

export default defineConfig({
  testDir: "tests",
  outputDir: "../build/playground-tests",
  reporter: "list",
  workers: 2,
  timeout: 180_000,
  expect: { timeout: 45_000 },
  webServer: { command: `vite preview --host 127.0.0.1 --port ${port} --strictPort --base ${base}`, port },
  use: {
    baseURL: `http://127.0.0.1:${port}${base}`,
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: process.env.CHROMIUM ?? which.sync("chromium") },
  },
});
