// Makes js/dist from js/src, its declarations and the four WebAssembly modules.
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { build, type Plugin, rolldown } from "rolldown";
import manifest from "../package.json" with { type: "json" };

interface Entry {
  readonly file: string;
  readonly host: "browser" | "inline" | "workerd" | "node";
  readonly format: "esm" | "cjs";
}

const ENTRIES: Entry[] = [
  { file: "browser/index.js", host: "browser", format: "esm" },
  { file: "browser/inline.js", host: "inline", format: "esm" },
  { file: "workerd/index.js", host: "workerd", format: "esm" },
  { file: "node/index.js", host: "node", format: "esm" },
  { file: "require/index.js", host: "node", format: "cjs" },
];
const BUILDS = ["simd-single", "simd-threads", "relaxed-single", "relaxed-threads"];

const here = import.meta.dirname;
const dist = join(here, "dist");
const buildFolder = join(here, "../build");
/** The one module to bundle, for a quick build. The others then fail to load. */
const only = process.env.LANEOPS_BUILD;
const builds = only ? [only] : BUILDS;
const WORKERD_GLOBALS: Record<string, [string, string]> = {
  FinalizationRegistry: [join(here, "src/backend/hosts/workerd-globals.ts"), "Registry"],
};

function linked(name: string, extension: "js" | "wasm"): string {
  return join(buildFolder, "wasm/modules", name, `laneops.${extension}`);
}

/** Emscripten's script, which the two instruction sets share. */
function glueFor(pool: "single" | "threads"): string {
  const names = builds.filter((name) => name.endsWith(pool));
  const [glue, other] = new Set(names.map((name) => readFileSync(linked(name, "js"), "utf8")));
  if (other) throw new Error(`the two ${pool} builds no longer have the same glue`);
  return glue ?? "module.exports = {};";
}

/** Zopfli's gzip is 5% smaller than zlib's, and takes seconds, so its last result for each build is kept. */
async function compress(name: string, binary: Buffer): Promise<Uint8Array> {
  if (only) return gzipSync(binary);
  const folder = join(buildFolder, "packed", name);
  const kept = join(folder, createHash("sha256").update(binary).digest("hex"));
  if (!existsSync(kept)) {
    const { gzipAsync } = await import("@gfx/zopfli");
    const gzipped = await gzipAsync(binary, { numiterations: 1 });
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    writeFileSync(kept, gzipped);
  }
  return readFileSync(kept);
}

/** One of the files of src/backend/hosts/files.ts. */
function fileOf(name: string): string {
  return join(dist, `browser/laneops-${name}.js`);
}

function exporting(text: string): string {
  return `export default ${JSON.stringify(text)};\n`;
}

async function writeBuild(name: string): Promise<void> {
  if (!builds.includes(name)) {
    return writeFileSync(fileOf(name), `throw new Error("built with LANEOPS_BUILD=${only}");\n${exporting("")}`);
  }
  const binary = readFileSync(linked(name, "wasm"));
  writeFileSync(join(dist, `wasm/laneops-${name}.wasm`), binary);
  writeFileSync(fileOf(name), exporting(Buffer.from(await compress(name, binary)).toString("base64")));
}

/** Supplies the modules of src/backend/generated.d.ts, to an entry in `folder`. */
function generated(folder: string, glue: string): Plugin {
  const files = folder === "browser" ? "." : "../browser";
  const sources: Record<string, string> = { "\0glue": glue, "\0version": exporting(manifest.version) };
  return {
    name: "laneops",
    resolveId(id) {
      const [kind, name = ""] = id.split("/");
      if (kind === "#file") return { id: `${files}/laneops-${name}.js`, external: true };
      if (kind === "#wasm") return { id: `../wasm/laneops-${name}.wasm`, external: true };
      if (kind === "#inline") return fileOf(name);
      return id === "#glue" || id === "#version" ? id.replace("#", "\0") : null;
    },
    load: (id) => sources[id] ?? null,
  };
}

async function writeThreadsGlue(): Promise<void> {
  const bundle = await rolldown({ input: "#glue", plugins: [generated("browser", glueFor("threads"))] });
  await bundle.write({ file: fileOf("threads"), minify: true });
  const { output } = await bundle.generate({ format: "iife", name: "createNative", minify: true });
  writeFileSync(fileOf("threads-text"), exporting(output[0].code));
}

async function writeEntry({ file, host, format }: Entry): Promise<void> {
  await build({
    input: join(here, "src/index.ts"),
    platform: host === "node" ? "node" : "browser",
    plugins: [generated(dirname(file), glueFor("single"))],
    resolve: { alias: { "#host": join(here, `src/backend/hosts/${host}.ts`) } },
    tsconfig: false,
    transform: { target: "es2022", inject: host === "workerd" ? WORKERD_GLOBALS : {} },
    checks: { bundlerTimings: false },
    output: {
      file: join(dist, file),
      format,
      minify: {
        mangle: { keepNames: { class: true, function: false } },
        // Node prints the whole line that an uncaught error comes from.
        codegen: { removeWhitespace: host !== "node" },
      },
    },
  });
}

rmSync(dist, { recursive: true, force: true });
for (const folder of ["browser", "wasm"]) mkdirSync(join(dist, folder), { recursive: true });
await Promise.all(BUILDS.map(writeBuild));
await Promise.all([writeThreadsGlue(), ...ENTRIES.map(writeEntry)]);

// TypeScript reads declarations as CommonJS or not by the nearest package.json, so `require` needs its own copy.
for (const folder of ["types", "require"]) {
  const filter = (path: string) => !path.endsWith("hosts");
  cpSync(join(buildFolder, "types/src"), join(dist, folder), { recursive: true, filter });
}
writeFileSync(join(dist, "require/package.json"), '{ "type": "commonjs" }\n');
