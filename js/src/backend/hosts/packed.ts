// A build packed as a JavaScript module, the one kind of file that every bundler follows. Its binary is gzipped before
// it becomes base64: a server's own compression takes the base64 back out, and the download is that of the binary.

export async function compilePacked(packed: string): Promise<WebAssembly.Module> {
  const characters = atob(packed);
  const gzipped = new Uint8Array(characters.length);
  for (let i = 0; i < gzipped.length; i++) gzipped[i] = characters.charCodeAt(i);
  const unzipped = new Response(new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip")));
  return WebAssembly.compile(await unzipped.arrayBuffer());
}
