import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import sirv from "sirv";
import { onTestFinished } from "vitest";

export const STRICT = { "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
export const ISOLATED = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

/** The two scripts that a page can start from, in app/. */
export const ENTRIES = ["page", "worker-page"];

/** Writes an HTML page for each entry script. */
export function writePages(folder: string) {
  for (const entry of ENTRIES) {
    const html = `<!doctype html><meta charset="utf-8"><script type="module" src="./${entry}.js"></script>`;
    writeFileSync(join(folder, `${entry}.html`), html);
  }
}

/** Serves a folder until the test ends, noting what is asked for. `report` is what app/report.js posts. */
export async function serve(folder: string, headers = {}) {
  const files = sirv(folder, { dev: true });
  const requested: string[] = [];
  const { promise: report, resolve } = Promise.withResolvers();
  const server = createServer(async (request, response) => {
    if (request.method === "POST") {
      resolve(await json(request));
      return response.end();
    }
    requested.push(request.url);
    files(request, response.setHeaders(new Headers(headers)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, requested, report };
}
