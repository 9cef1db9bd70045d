/** Browsers round their clocks to as much as a millisecond, so a sample must be several times that. */
const SHORTEST_SAMPLE_MS = 4;
/** One sample may have been interrupted, so there are a few even past the budget, unless they are very long. */
const FEWEST_SAMPLES = 3;
const PATIENCE_MS = 300;

/** The seconds that `work` takes at best, from as many samples as fit the budget. */
export function bestTime(work: () => unknown, budgetMs: number): number {
  const began = performance.now();
  let samples: number[] = [];
  let repeats = 1;
  const allowedMs = (): number => (samples.length < FEWEST_SAMPLES ? Math.max(PATIENCE_MS, budgetMs) : budgetMs);
  while (samples.length === 0 || performance.now() - began < allowedMs()) {
    const start = performance.now();
    for (let i = 0; i < repeats; i++) work();
    const elapsed = performance.now() - start;
    if (elapsed >= SHORTEST_SAMPLE_MS) samples.push(elapsed / repeats);
    else [samples, repeats] = [[], 2 * repeats];
  }
  return Math.min(...samples) / 1000;
}
