// Shadows the global inside Emscripten's glue, so that its pool takes the workers that the package has started.
// biome-ignore lint/correctness/noUnusedVariables: the glue calls it
function Worker() {
  return Module.workers.pop();
}
