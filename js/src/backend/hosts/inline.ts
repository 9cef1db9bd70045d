// A host that forbids `import()`, as service workers do. It gets the one build that runs in every engine.
import packed from "#inline/simd-single";
import type { Host } from "./host.js";
import { compilePacked } from "./packed.js";

export const host: Host = { compile: () => compilePacked(packed) };
