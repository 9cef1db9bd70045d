module.exports = (load, isImported = false) =>
  test.each([1, 2])("laneops loads, asked for %i thread(s)", async (threads) => {
    const ops = await load({ threads });
    expect(ops.info().threads).toBe(globalThis.window || !isImported ? 1 : threads);
    expect(ops.toArray(ops.sqrt([4, 9]))).toEqual([2, 3]);
    expect(ops.sqrt(Float32Array.of(4, 9)).data).toEqual(Float32Array.of(2, 3));
    expect(() => ops.qr([1, 2, 3])).toThrow("qr: a has rank 1");
  });
