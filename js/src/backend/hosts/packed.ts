// A build packed as a JavaScript module, the one kind of file that every bundler follows. Its binary is gzipped before
// it becomes base64: a server's own compression takes the base64 back out, and the download is that of the binary.

export async function compilePacked(packed: string): Promise<WebAssembly.Module> {
  const characters = atob(packed);
  const gzipped = new Uint8Array(characters.length);
  for (let i = 0; i < gzipped.length; i++) gzipped[i] = characters.charCodeAt(i);
  return WebAssembly.compile(await gunzip(gzipped));
}

function gunzip(gzipped: Uint8Array<ArrayBuffer>): BufferSource | Promise<BufferSource> {
  // Jest's jsdom asks for the browser's entry, and hides the streams of the Node that it runs in.
  if (!globalThis.DecompressionStream) return globalThis.process.getBuiltinModule("zlib").gunzipSync(gzipped);
  return new Response(new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}
