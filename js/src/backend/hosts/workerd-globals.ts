// What js/bundle.ts puts in place of globals that workerd lacks before the compatibility date 2025-05-05.

/** Without the real one, only `dispose` frees a resident tensor or a plan. */
export const Registry =
  globalThis.FinalizationRegistry ??
  class {
    register(): void {}
    unregister(): void {}
  };
