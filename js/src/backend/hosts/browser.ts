// A page or a Web Worker.
import { IMPORTS } from "./files.js";
import type { Host, Starter } from "./host.js";
import { compilePacked } from "./packed.js";

type Files = typeof IMPORTS;

declare global {
  interface ImportMeta {
    readonly env?: { readonly BASE_URL?: string };
    readonly hot?: object;
  }
}

/**
 * Most bundlers follow an import of a literal name and know no other way. Vite cannot split a worker's script at one,
 * but copies a file that is named by URL. Its builds, in any mode, make the condition true and drop the other branch.
 */
function importFile<Name extends keyof Files>(name: Name): ReturnType<Files[Name]> {
  return (
    import.meta.env?.BASE_URL && !import.meta.hot
      ? import(
          /* @vite-ignore */ /* webpackIgnore: true */ {
            "simd-single": new URL("./laneops-simd-single.js", import.meta.url),
            "simd-threads": new URL("./laneops-simd-threads.js", import.meta.url),
            "relaxed-single": new URL("./laneops-relaxed-single.js", import.meta.url),
            "relaxed-threads": new URL("./laneops-relaxed-threads.js", import.meta.url),
            threads: threadsScript(),
            "threads-text": new URL("./laneops-threads-text.js", import.meta.url),
          }[name].href
        )
      : IMPORTS[name]()
  ) as ReturnType<Files[Name]>;
}

function threadsScript(): URL {
  return new URL("./laneops-threads.js", import.meta.url);
}

function starterFor(script: URL | string): Starter {
  return (options, onError) => {
    const worker = new Worker(script, { ...options, type: "module" });
    worker.addEventListener("error", (event) => {
      // The glue's own listener would throw it at the page.
      event.stopImmediatePropagation();
      event.preventDefault();
      onError(event.message ?? `no worker starts from ${script}`);
    });
    return worker;
  };
}

let scriptBlob: string | undefined;

export const host: Host = {
  compile: async (name) => compilePacked((await importFile(name)).default),
  threads: globalThis.crossOriginIsolated
    ? {
        glue: () => importFile("threads"),
        starters: [
          // A strict content security policy allows a file.
          async () => starterFor(threadsScript()),
          // A bundler may not have copied that, or it is on another origin.
          async () => {
            const { default: text } = await importFile("threads-text");
            scriptBlob ??= URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
            return starterFor(scriptBlob);
          },
        ],
      }
    : undefined,
};
