// Finds the build to run: the best one for this engine, or the one that the caller hosts.
import { host } from "#host";
import version from "#version";
import type { BuildName, WasmSource } from "./host.js";

export interface Build {
  readonly module: WebAssembly.Module;
  readonly relaxedSimd: boolean;
  readonly threaded: boolean;
}

/** `i8x16.popcnt` and `i32x4.relaxed_trunc_f32x4_s`, each padded to three bytes. */
const SIMD = [0xfd, 0xe2, 0x00];
const RELAXED_SIMD = [0xfd, 0x81, 0x02];

const compiled = new Map<BuildName, Build>();

/** Whether the engine knows an instruction: the module is one function that applies it to a vector of zeros. */
function supports(instruction: number[]): boolean {
  const header = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0];
  const code = [10, 11, 1, 9, 0, 65, 0, 0xfd, 0x0f, ...instruction, 11];
  return typeof WebAssembly === "object" && WebAssembly.validate(Uint8Array.of(...header, ...code));
}

/** The two builds, with and without threads, that are fastest in this engine. */
export function bestSimd(): "simd" | "relaxed" {
  if (supports(RELAXED_SIMD)) return "relaxed";
  if (supports(SIMD)) return "simd";
  throw new Error("laneops needs WebAssembly SIMD: Node 20, Chrome 97, Firefox 114, Safari 16.4 or later");
}

export async function ownBuild(name: BuildName): Promise<Build> {
  try {
    const build = compiled.get(name) ?? identify(await host.compile(name));
    compiled.set(name, build);
    return build;
  } catch (cause) {
    throw failure(
      `import and compile its ${name} build`,
      cause,
      `In a service worker, import "laneops/inline". A content security policy must allow 'wasm-unsafe-eval'. ` +
        `Elsewhere, host laneops/simd-single.wasm yourself and call load({ wasm })`,
    );
  }
}

export async function givenBuild(source: WasmSource): Promise<Build> {
  const isAddress = typeof source === "string" || source instanceof URL;
  try {
    if (source instanceof WebAssembly.Module) return identify(source);
    return identify(await WebAssembly.compile(isAddress ? await read(source) : (source as BufferSource)));
  } catch (cause) {
    throw failure(
      isAddress ? `read and compile ${source}` : "use the wasm option",
      cause,
      `Give it a .wasm file of laneops ${version}; laneops/simd-single.wasm runs everywhere`,
    );
  }
}

async function read(address: string | URL): Promise<BufferSource> {
  const scheme = /^\w{2,}:/.exec(`${address}`)?.[0];
  if (host.readFile && (scheme ?? "file:") === "file:") return host.readFile(scheme ? new URL(address) : address);
  const response = await fetch(address);
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response.arrayBuffer();
}

/** Reads what src/bindings/label.c wrote. Another release's module would misread every request. */
function identify(module: WebAssembly.Module): Build {
  const [section] = WebAssembly.Module.customSections(module, "laneops");
  if (!section) throw new Error("it is not a build of laneops");
  const [release, simd, pool] = String.fromCharCode(...new Uint8Array(section)).split(/ |-(?=\w+$)/);
  if (release !== version) throw new Error(`it is from laneops ${release}`);
  return { module, relaxedSimd: simd === "relaxed", threaded: pool === "threads" };
}

function failure(tried: string, cause: unknown, advice: string): Error {
  return new Error(`laneops tried to ${tried}, and got "${cause}". ${advice}.`, { cause });
}
