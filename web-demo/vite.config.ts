import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  // The default format would inline all four of the package's builds into the worker.
  worker: { format: "es" },
  // Vite does not look inside workers for dependencies, and reloads the page when it meets one late.
  optimizeDeps: { entries: ["index.html", "src/engine/worker.ts"] },
  // The editor is the one large chunk, and it loads after the first result.
  build: { chunkSizeWarningLimit: 600 },
  // The package is linked from the repository, not copied.
  server: { fs: { allow: [".", "../js/dist"] } },
});
