// Whole jobs. laneops compiles each in JavaScript and makes its calls in turn in C; a peer runs it as one graph if it can.
import { f32, f64, u8 } from "./operand.ts";
import { call, type Family, job, type Loop, only, type Row } from "./row.ts";

const search = job(
  "Search: top 10 of 100,000 int8 vectors of 384",
  [f32(1, 384), f32(100_000, 384).compressed("int8").resident()],
  (ops, query, index) => ops.topk(ops.matmul(query, index, { transposeB: true }), 10),
  ([query, codes, scales]) =>
    ([best, indices]) => {
      best.fill(-Infinity);
      for (let row = 0, at = 0; row < 100_000; row++) {
        let even = 0;
        let odd = 0;
        for (let j = 0; j < 384; j += 2, at += 2) {
          even += query[j] * codes[at];
          odd += query[j + 1] * codes[at + 1];
        }
        const score = (even + odd) * scales[row];
        let place = 10;
        for (; place > 0 && best[place - 1] < score; place--);
        if (place === 10) continue;
        best.copyWithin(place + 1, place)[place] = score;
        indices.copyWithin(place + 1, place)[place] = row;
      }
    },
);

const maskedMean = job(
  "Masked mean and normalize, 12x100x384",
  [f32(12, 100, 384), f32(12, 100, 1).within(0, 1)],
  (ops, tokens, mask) =>
    ops.normalize(ops.div(ops.sum(ops.mul(tokens, mask), { axis: 1 }), ops.sum(mask, { axis: 1 }))),
  ([tokens, mask]) => {
    const sums = new Float64Array(384);
    return ([out]) => {
      for (let text = 0, at = 0; text < 12; text++) {
        sums.fill(0);
        for (let token = 0; token < 100; token++) {
          for (let j = 0, weight = mask[text * 100 + token]; j < 384; j++) sums[j] += tokens[at++] * weight;
        }
        let squares = 0;
        for (let j = 0; j < 384; j++) squares += sums[j] * sums[j];
        for (let j = 0, scale = 1 / Math.sqrt(squares); j < 384; j++) out[text * 384 + j] = sums[j] * scale;
      }
    };
  },
);

const planes = job(
  "RGBA 300x400 to normalised planes",
  [u8(300, 400, 4), f32(3, 1, 1).within(110, 130).resident(), f32(3, 1, 1).within(0.01, 0.02).resident()],
  (ops, pixels, mean, scale) => {
    const channels = ops.transpose(ops.slice(pixels, { axis: 2, end: 3 }), [2, 0, 1]);
    return ops.mul(ops.sub(ops.cast(channels, "float32"), mean), scale);
  },
  ([pixels, [meanR, meanG, meanB], [scaleR, scaleG, scaleB]]) =>
    ([out]) => {
      for (let i = 0; i < 120_000; i++) {
        out[i] = (pixels[4 * i] - meanR) * scaleR;
        out[120_000 + i] = (pixels[4 * i + 1] - meanG) * scaleG;
        out[240_000 + i] = (pixels[4 * i + 2] - meanB) * scaleB;
      }
    },
);

const distances = job(
  "Distances from one point, 3000x96",
  [f32(3000, 96), f32(96)],
  (ops, points, centre) => ops.norm(ops.sub(points, centre), { axis: 1 }),
  ([points, centre]) =>
    ([out]) => {
      for (let row = 0, at = 0; row < 3000; row++) {
        let even = 0;
        let odd = 0;
        for (let j = 0; j < 96; j += 2, at += 2) {
          even += (points[at] - centre[j]) ** 2;
          odd += (points[at + 1] - centre[j + 1]) ** 2;
        }
        out[row] = Math.sqrt(even + odd);
      }
    },
);

const feedOneToken: Loop = ([x, weight, up, upScales, bias, down, downScales]) => {
  const [normed, hidden] = [new Float64Array(512), new Float64Array(1536)];
  const [upWords, downWords] = [up, down].map(({ buffer }) => new Int32Array(buffer));
  const [upSteps, downSteps] = [upScales, downScales].map(
    (bfloat16) => new Float32Array(Int32Array.from(bfloat16, (bits) => bits << 16).buffer),
  );

  function dot(a: Float64Array, words: Int32Array, scales: Float32Array, row: number): number {
    let sum = 0;
    for (let j = 0, word = (row * a.length) >> 3; j < a.length; j += 8, word++) {
      const v = words[word];
      const low =
        a[j] * ((v << 28) >> 28) +
        a[j + 1] * ((v << 24) >> 28) +
        a[j + 2] * ((v << 20) >> 28) +
        a[j + 3] * ((v << 16) >> 28);
      const high =
        a[j + 4] * ((v << 12) >> 28) + a[j + 5] * ((v << 8) >> 28) + a[j + 6] * ((v << 4) >> 28) + a[j + 7] * (v >> 28);
      sum += (low + high) * scales[word >> 2];
    }
    return sum;
  }

  return ([out]) => {
    let mean = 0;
    let variance = 0;
    for (let j = 0; j < 512; j++) mean += x[j] / 512;
    for (let j = 0; j < 512; j++) variance += (x[j] - mean) ** 2 / 512;
    for (let j = 0; j < 512; j++) normed[j] = ((x[j] - mean) / Math.sqrt(variance + 1e-5)) * weight[j];
    for (let i = 0; i < 1536; i++) {
      const h = dot(normed, upWords, upSteps, i) + bias[i];
      // JavaScript has no erf, so this is gelu's tanh form.
      hidden[i] = h / (1 + Math.exp(h * (-1.5957691216 - 0.0713548163 * h * h)));
    }
    for (let i = 0; i < 512; i++) out[i] = x[i] + dot(hidden, downWords, downSteps, i);
  };
};

function feedForward(tokens: number): Row {
  const weights = (rows: number, columns: number) => f32(rows, columns).within(-0.1, 0.1).compressed("int4").resident();
  return job(
    `Feed-forward block 512x1536 with int4 weights, ${tokens} token${tokens > 1 ? "s" : ""}`,
    [f32(tokens, 512), f32(512).resident(), weights(1536, 512), f32(1536).resident(), weights(512, 1536)],
    (ops, x, weight, up, bias, down) => {
      const hidden = ops.gelu(ops.matmul(ops.layerNorm(x, { weight }), up, { transposeB: true, bias }));
      return ops.add(x, ops.matmul(hidden, down, { transposeB: true }));
    },
    tokens === 1 ? feedOneToken : undefined,
  );
}

const chain = job(
  "Five elementwise steps on 4M floats",
  [f32(2 ** 22)],
  (ops, x) => ops.minimum(ops.sqrt(ops.abs(ops.add(ops.mul(x, 1.5), 0.25))), 2),
  ([x]) =>
    ([out]) => {
      for (let i = 0; i < 4_194_304; i++) out[i] = Math.min(Math.sqrt(Math.abs(x[i] * 1.5 + 0.25)), 2);
    },
);

/** The state is a row, and all of it is measured. */
const kalman = job(
  "A Kalman step on 4x4 matrices",
  [
    f64(1, 4),
    f64(4, 4).symmetric(),
    f64(1, 4),
    f64(4, 4).resident(),
    f64(4, 4).symmetric().resident(),
    f64(4, 4).symmetric().resident(),
  ],
  (ops, state, covariance, measured, motion, drift, noise) => {
    const predicted = ops.matmul(state, motion, { transposeB: true });
    const spread = ops.add(ops.matmul(ops.matmul(motion, covariance), motion, { transposeB: true }), drift);
    const gain = ops.solve(ops.add(spread, noise), spread);
    return {
      state: ops.add(predicted, ops.matmul(ops.sub(measured, predicted), gain)),
      covariance: ops.sub(spread, ops.matmul(spread, gain)),
    };
  },
  ([state, covariance, measured, motion, drift, noise]) => {
    const [predicted, moved, spread, total, gain] = [4, 16, 16, 16, 16].map((length) => new Float64Array(length));
    const dot = (a: ArrayLike<number>, i: number, b: ArrayLike<number>, j: number, step: number) =>
      a[i] * b[j] + a[i + 1] * b[j + step] + a[i + 2] * b[j + 2 * step] + a[i + 3] * b[j + 3 * step];
    return ([nextState, nextCovariance]) => {
      for (let j = 0; j < 4; j++) predicted[j] = dot(state, 0, motion, 4 * j, 1);
      for (let i = 0; i < 16; i++) moved[i] = dot(motion, i & 12, covariance, i & 3, 4);
      for (let i = 0; i < 16; i++) {
        gain[i] = spread[i] = dot(moved, i & 12, motion, 4 * (i & 3), 1) + drift[i];
        total[i] = spread[i] + noise[i];
      }
      // Gauss-Jordan, which needs no pivots on a positive definite matrix.
      for (let k = 0; k < 4; k++) {
        for (let i = 0; i < 4; i++) {
          const factor = total[4 * i + k] / total[5 * k];
          if (i === k) continue;
          for (let j = 0; j < 4; j++) {
            total[4 * i + j] -= factor * total[4 * k + j];
            gain[4 * i + j] -= factor * gain[4 * k + j];
          }
        }
      }
      for (let i = 0; i < 16; i++) gain[i] /= total[5 * (i >> 2)];
      for (let j = 0; j < 4; j++) moved[j] = measured[j] - predicted[j];
      for (let j = 0; j < 4; j++) nextState[j] = predicted[j] + dot(moved, 0, gain, j, 4);
      for (let i = 0; i < 16; i++) nextCovariance[i] = spread[i] - dot(spread, i & 12, gain, i & 3, 4);
    };
  },
);

export const JOBS: Family = {
  title: "Whole jobs",
  interfaces: ["call", "c"],
  rows: [
    search,
    maskedMean,
    planes,
    distances,
    feedForward(1),
    feedForward(64),
    chain,
    only(["call"], kalman),
    { ...call("qr", f64(500, 500)), name: "QR of 500x500 float64" },
    { ...call("svd", f64(420, 230)), name: "SVD of 420x230 float64" },
  ],
};
