import { expect } from "vitest";

const near = (rows: number[][]) => rows.map((row) => row.map((value) => expect.closeTo(value, 12)));

const RESULTS = {
  quantize: [2, -5, 127],
  expand: [
    [1, 1, 1],
    [2, 2, 2],
  ],
  qr: {
    q: near([
      [-0.6, -0.8],
      [-0.8, 0.6],
    ]),
    r: near([
      [-5, -2.2],
      [0, 0.4],
    ]),
  },
  globalAveragePool: [[[[3]], [[25]]]],
  sqrt: [2, 3, 2.5],
};

/** Checks what app/tour.js reports. */
export function expectTour(report: unknown, threads: number) {
  expect(report).toEqual({
    info: expect.objectContaining({ target: "WASM", threads }),
    calls: RESULTS,
    plans: RESULTS,
    refusal: { isOpError: true, status: 161002, message: expect.stringMatching(/^qr: a has rank 1/) },
    wrongRoots: 0,
  });
}
