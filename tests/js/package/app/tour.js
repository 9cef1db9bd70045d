const CALLS = {
  quantize: [[0.1, -0.25, 100], { scales: 0.05 }],
  expand: [{ data: [1, 2], shape: [2, 1] }, [2, 3]],
  qr: [{ data: [3, 1, 4, 2], shape: [2, 2] }],
  globalAveragePool: [{ data: [1, 2, 3, 6, 10, 20, 30, 40], shape: [1, 2, 2, 2] }],
  sqrt: [Float32Array.of(4, 9, 6.25)],
};

/** Uses the package, however it was imported, and reports what came of it. */
export async function tour({ load, OpError }, threads) {
  const ops = await load({ threads });
  const values = (result) => (result.q ? { q: values(result.q), r: values(result.r) } : ops.toArray(result));
  const report = { info: ops.info(), calls: {}, plans: {} };
  for (const [name, args] of Object.entries(CALLS)) {
    report.calls[name] = values(ops[name](...args));
    const plan = ops.plan[name](...args);
    report.plans[name] = values(plan.run());
    plan.dispose();
  }
  try {
    ops.qr([1, 2, 3]);
  } catch (error) {
    report.refusal = { isOpError: error instanceof OpError, status: error.status, message: error.message };
  }

  // Large enough to be shared between threads.
  const squares = ops.upload(Float64Array.from({ length: 1 << 20 }, (_, i) => i * i));
  report.wrongRoots = ops.sqrt(squares).data.filter((root, i) => root !== i).length;
  return report;
}
