// Makes js/dist from js/src, its declarations and the four WebAssembly modules.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { gzipAsync } from "@gfx/zopfli";
import { build, type Plugin } from "rolldown";

type Host = "browser" | "node";

const here = import.meta.dirname;
const dist = join(here, "dist");
const modules = join(here, "../build/wasm/modules");
/** The one module to bundle, for a quick build. The others then fail to load. */
const only = process.env.LANEOPS_BUILD;
const declarations = join(here, "../build/types/src");

/**
 * Emscripten's script, which defines `createNative`. It is told that it never fetches a binary and never runs as a pool
 * thread, so that the minifier can drop the code for both.
 */
function readGlue(name: string): string {
  const script = readFileSync(join(modules, `laneops-${name}.js`), "utf8");
  return script
    .slice(0, script.lastIndexOf("if (typeof exports ==="))
    .replaceAll(`laneops-${name}.wasm`, "")
    .replace('if(Module["instantiateWasm"])', "if(true)")
    .replace("if(ENVIRONMENT_IS_WEB||ENVIRONMENT_IS_WORKER)", "if(false)")
    .replace(/var ENVIRONMENT_IS_PTHREAD=[^;]*/, "const ENVIRONMENT_IS_PTHREAD=false");
}

function glueFor(pool: string): string {
  if (only) return readGlue(only);
  const glue = readGlue(`simd-${pool}`);
  if (glue !== readGlue(`relaxed-${pool}`)) throw new Error(`the two ${pool} builds no longer have the same glue`);
  return glue;
}

const thread = await build({
  input: join(here, "src/backend/hosts/thread.ts"),
  write: false,
  output: { format: "iife", minify: true },
});
const worker = thread.output[0].code;

/** The source of `#kind/name`, for each kind in src/backend/generated.d.ts. */
const GENERATORS: Record<string, (name: string) => string | Promise<string>> = {
  glue: (pool) => `${glueFor(pool)}\nexport { createNative };`,
  async packed(name) {
    if (only && name !== only) return `throw new Error("this package was built with LANEOPS_BUILD=${only}");`;
    const wasm = readFileSync(join(modules, `laneops-${name}.wasm`));
    // Zopfli's gzip is 5% smaller than zlib's, and further iterations gain next to nothing.
    const gzipped = only ? gzipSync(wasm) : await gzipAsync(wasm, { numiterations: 1 });
    const binary = Buffer.from(gzipped).toString("base64");
    return `${readGlue(name)}\nexport { createNative };\nexport const binary = "${binary}";`;
  },
  text: () => `export const source = ${JSON.stringify(worker)};`,
};

function generated(host: Host): Plugin {
  return {
    name: "laneops",
    resolveId(id) {
      if (id === "#host") return join(here, "src/backend/hosts", `${host}.ts`);
      if (host === "node" && id.startsWith("#packed/")) {
        return { id: `../browser/laneops-${id.slice("#packed/".length)}.js`, external: true };
      }
      return id.startsWith("#") ? `\0${id.slice(1)}` : null;
    },
    load(id) {
      const [, kind = "", name = ""] = /^\0(\w+)\/(.*)/.exec(id) ?? [];
      return GENERATORS[kind]?.(name) ?? null;
    },
  };
}

async function bundle(folder: string, host: Host, format: "esm" | "cjs"): Promise<void> {
  await build({
    input: { index: join(here, "src/index.ts") },
    platform: host,
    plugins: [generated(host)],
    transform: { target: "es2022" },
    checks: { bundlerTimings: false },
    output: {
      dir: join(dist, folder),
      format,
      chunkFileNames: "laneops-[name].js",
      minify: {
        mangle: { keepNames: { class: true, function: false } },
        // Node prints the whole line that an uncaught error comes from.
        codegen: { removeWhitespace: host === "browser" },
      },
    },
  });
}

rmSync(dist, { recursive: true, force: true });
await Promise.all([
  bundle("browser", "browser", "esm"),
  bundle("node", "node", "esm"),
  bundle("require", "node", "cjs"),
]);
writeFileSync(join(dist, "browser/laneops-worker.js"), worker);
cpSync(modules, join(dist, "wasm"), {
  recursive: true,
  filter: (path) => path === modules || path.endsWith(`${only ?? ""}.wasm`),
});

// TypeScript reads declarations as CommonJS or not by the nearest package.json, so `require` needs its own copy.
for (const folder of ["types", "require"]) {
  cpSync(declarations, join(dist, folder), { recursive: true, filter: (path) => !path.endsWith("hosts") });
}
writeFileSync(join(dist, "require/package.json"), '{ "type": "commonjs" }\n');
