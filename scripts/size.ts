// Prints the size of the last built module, and what each folder's code adds to it once gzipped.
// Usage: npm run size [-- FOLDER]. With a folder, such as ops/linalg, it lists that folder's largest functions.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

interface Body {
  readonly name: string;
  readonly folder: string;
  readonly start: number;
  readonly end: number;
}

const CODE_SECTION = 10;
const root = join(import.meta.dirname, "..");
const build = process.env.LANEOPS_BUILD ?? "relaxed-threads";
const linked = join(root, "build/wasm/modules", build);
const binary = readFileSync(join(linked, "laneops.wasm"));

/** The linker and Binaryen spell a name's punctuation differently. */
function keyOf(name: string): string {
  return name.replace(/\\[\da-f]{2}|\W/g, "").replaceAll("_", "");
}

/** The folder of each function's source, by key. */
function readFolders(): Map<string, string> {
  const inputs = execFileSync("ninja", ["-C", "build/wasm", "-t", "inputs", build], { cwd: root, encoding: "utf8" });
  const objects = inputs.split("\n").filter((path) => path.endsWith(".o"));
  const options = { cwd: join(root, "build/wasm"), encoding: "utf8", maxBuffer: 1 << 28 } as const;
  const symbols = execFileSync(
    "llvm-nm",
    ["--demangle", "--defined-only", "--print-file-name", "--quiet", ...objects],
    options,
  );
  const folders = new Map<string, string>();
  for (const [, folder, name = ""] of symbols.matchAll(/\.dir\/(?:((?:\w+\/)?\w+)\/)?\S+ \S+ [tTW] (.*)/g)) {
    folders.getOrInsert(keyOf(name), folder ?? "bindings");
  }
  return folders;
}

function readBodies(): Body[] {
  let at = 8;
  const readNumber = () => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = binary.readUint8(at++);
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  };
  const skipSized = () => {
    const size = readNumber();
    at += size;
  };
  while (readNumber() !== CODE_SECTION) skipSized();
  readNumber();
  const folders = readFolders();
  // The imported functions come first, and have no body.
  const lines = readFileSync(join(linked, "laneops.js.symbols"), "utf8").trim().split("\n").slice(-readNumber());
  return lines.map((line) => {
    const name = line.replace(/^\d+:/, "").replace(/\\([\da-f]{2})/g, (_, code) => decodeURIComponent(`%${code}`));
    const start = at;
    skipSized();
    return { name, folder: folders.get(keyOf(name.replace(/(\.\d+|_\d+)$/, ""))) ?? "libraries", start, end: at };
  });
}

function gzippedWithout(bodies: Body[]): number {
  const starts = [0, ...bodies.map(({ end }) => end)];
  return gzipSync(Buffer.concat(starts.map((start, i) => binary.subarray(start, bodies[i]?.start)))).length;
}

function print(bytes: number, what: string): void {
  console.log(`${(bytes / 1000).toFixed(1).padStart(7)} kB  ${what}`);
}

const bodies = readBodies();
const wanted = process.argv[2];
if (wanted) {
  const chosen = bodies.filter(({ folder }) => folder.startsWith(wanted));
  chosen.sort((a, b) => b.end - b.start - (a.end - a.start));
  for (const { name, start, end } of chosen.slice(0, 40)) print(end - start, `before gzip: ${name.slice(0, 150)}`);
} else {
  const whole = gzippedWithout([]);
  const groups = [...Map.groupBy(bodies, ({ folder }) => folder)].sort(([a], [b]) => a.localeCompare(b));
  for (const [folder, group] of groups) print(whole - gzippedWithout(group), folder);
  print(gzippedWithout(bodies), "data: messages, tables and constants");
  print(whole, `the ${build} module`);
  const files = ["index", `laneops-${build}`, ...(build.endsWith("threads") ? ["laneops-threads"] : [])];
  const sizes = files.map((file) => gzipSync(readFileSync(join(root, `js/dist/browser/${file}.js`))).length);
  print(
    sizes.reduce((sum, size) => sum + size),
    "a page's download, with the JavaScript",
  );
}
