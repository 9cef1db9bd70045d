// Makes js/dist from js/src and the four WebAssembly modules.
//
// A binary travels inside a JavaScript module, the one kind of file that every bundler follows. For browsers it is
// gzipped before it becomes base64: a server's own compression then takes the base64 back out, and the download is
// that of the binary. For Node it is not, since loading zlib would take longer than all the rest.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build, type Plugin } from "rolldown";
import { minifySync } from "rolldown/utils";

type Host = "browser" | "node";

const here = import.meta.dirname;
const dist = join(here, "dist");
const built = join(here, "../build");

function readModule(name: string, extension: string): Buffer {
  return readFileSync(join(built, "wasm/modules", `laneops-${name}.${extension}`));
}

/** Emscripten's script, which defines `createNative`, without its guesses at a module system or its file's name. */
function readGlue(name: string): string {
  const script = readModule(name, "js").toString();
  return script.slice(0, script.lastIndexOf("if (typeof exports ===")).replaceAll(`laneops-${name}.wasm`, "");
}

function buildSource(name: string, host: Host): string {
  const binary = readModule(name, "wasm");
  const packed = (host === "browser" ? gzipSync(binary, { level: 9 }) : binary).toString("base64");
  return `${readGlue(name)}\nexport { createNative };\nexport const packedBinary = "${packed}";`;
}

function workerSource(): string {
  const glue = readGlue("simd-threads");
  if (glue !== readGlue("relaxed-threads")) throw new Error("the threaded builds no longer share one worker script");
  return minifySync("worker.js", `${glue}\ncreateNative();\npostMessage("started");`).code;
}

const worker = workerSource();

function generated(host: Host): Plugin {
  return {
    name: "laneops",
    resolveId(id) {
      if (id === "#host") return join(here, "src/hosts", `${host}.ts`);
      return id.startsWith("#build/") ? `\0${id.slice(1)}` : null;
    },
    load(id) {
      if (!id.startsWith("\0build/")) return null;
      const name = id.slice("\0build/".length);
      return name === "worker-source" ? `export const source = ${JSON.stringify(worker)};` : buildSource(name, host);
    },
  };
}

async function bundle(folder: string, host: Host, format: "esm" | "cjs"): Promise<void> {
  await build({
    input: { index: join(here, "src/index.ts") },
    platform: host,
    plugins: [generated(host)],
    transform: { target: "es2022" },
    output: {
      dir: join(dist, folder),
      format,
      minify: { mangle: { keepNames: { class: true, function: false } } },
      chunkFileNames: "laneops-[name].js",
      dynamicImportInCjs: false,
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

// TypeScript reads declarations as CommonJS or not by the nearest package.json, so `require` needs its own copy.
const isPublic = (path: string) => !path.includes("/hosts");
for (const folder of ["types", "require"])
  cpSync(join(built, "types/src"), join(dist, folder), { recursive: true, filter: isPublic });
writeFileSync(join(dist, "require/package.json"), '{ "type": "commonjs" }\n');
