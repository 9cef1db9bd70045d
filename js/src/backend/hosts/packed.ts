// A build packed as a JavaScript module, the one kind of file that every bundler follows. Its binary is gzipped before
// it becomes base64: a server's own compression takes the base64 back out, and the download is that of the binary.
import type { Build, BuildName } from "./host.js";

// Each is imported alone, so that a page fetches only the one that it runs.
const PACKED = {
  "simd-single": () => import("#packed/simd-single"),
  "simd-threads": () => import("#packed/simd-threads"),
  "relaxed-single": () => import("#packed/relaxed-single"),
  "relaxed-threads": () => import("#packed/relaxed-threads"),
};

export async function unpackBuild(name: BuildName): Promise<Build> {
  const { createNative, binary } = await PACKED[name]();
  const characters = atob(binary);
  const gzipped = new Uint8Array(characters.length);
  for (let i = 0; i < gzipped.length; i++) gzipped[i] = characters.charCodeAt(i);
  const unzipped = new Response(new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip")));
  return { createNative, module: await WebAssembly.compile(await unzipped.arrayBuffer()) };
}
