// Linked with --pre-js: two globals of the Web platform, as the threaded module is to see them.
// biome-ignore-all lint/correctness/noUnusedVariables: Emscripten's script uses them

// The package starts each worker in its host's way, learns of one that fails, and ends them all.
const Worker = Module.Worker;

// A pending waitAsync would keep a dropped instance's memory for ever. Without it, as in older browsers, messages do.
// biome-ignore lint/suspicious/noShadowRestrictedNames: that is the purpose
const Atomics = Object.create(globalThis.Atomics, { waitAsync: { value: undefined } });
