// Cloudflare's runtime, which compiles only a .wasm file that is imported. It has relaxed SIMD and no threads.
import module from "#wasm/relaxed-single";
import type { Host } from "./host.js";

export const host: Host = { compile: async () => module };
