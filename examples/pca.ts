// Principal components of 10,000 embeddings of 384 numbers, which here are three hidden topics and some noise.
import { load } from "laneops";

const ops = await load();
const [count, width, topics] = [10_000, 384, 3];

let seed = 1;
/** Numbers with mean 0 and the given standard deviation. */
function random(shape: [number, number], deviation: number) {
  const next = () => {
    seed = (seed * 48271) % 2147483647;
    return (seed / 2147483647 - 0.5) * Math.sqrt(12) * deviation;
  };
  return { data: Float32Array.from({ length: shape[0] * shape[1] }, next), shape };
}

const { q: directions } = ops.qr(random([width, topics], 1));
const strengths = ops.mul(random([count, topics], 1), [8, 4, 2]);
const embeddings = ops.add(ops.matmul(strengths, directions, { transposeB: true }), random([count, width], 0.1));

const centred = ops.sub(embeddings, ops.mean(embeddings, { axis: 0 }));
const { s, vh } = ops.svd(centred);
const components = { data: vh.data.subarray(0, topics * width), shape: [topics, width] };
const scores = ops.matmul(centred, components, { transposeB: true });

const variances = Array.from(s.data, (value) => value ** 2 / (count - 1));
const total = variances.reduce((sum, variance) => sum + variance);
for (const [index, variance] of variances.slice(0, topics + 1).entries()) {
  const share = Math.round((100 * variance) / total);
  console.log(`component ${index + 1}: deviation ${Math.sqrt(variance).toFixed(1)}, ${share}% of the variance`);
}
console.log(`scores: ${scores.shape.join(" x ")}`);
