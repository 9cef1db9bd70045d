// Finds gravity from noisy measurements of a thrown ball's height: height = a + b t + c t².
import { load } from "laneops";

const ops = await load();

const seconds = [0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75, 2];
const metres = [1.52, 4.17, 6.3, 7.72, 8.61, 8.82, 8.48, 7.47, 5.89];

const powers = seconds.map((t) => [1, t, t * t]);
const { x, rank } = ops.lstsq(powers, metres);
const [height, speed, curvature] = x.data;

console.log(`thrown from ${height.toFixed(1)} m at ${speed.toFixed(1)} m/s (rank ${rank})`);
console.log(`gravity: ${(-2 * curvature).toFixed(1)} m/s²`);
