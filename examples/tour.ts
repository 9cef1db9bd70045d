// Operators of each family at work on a small image pipeline. `npm start` runs this.
import { load } from "laneops";

const ops = await load();
const { target, relaxedSimd } = ops.info();
console.log(`SIMD target: ${target}${relaxedSimd ? ", with relaxed SIMD" : ""}\n`);

function show(title: string, values: ArrayLike<number>): void {
  console.log(`${title.padEnd(48)}${Array.from(values, (value) => Number(value.toPrecision(4))).join("  ")}`);
}

// A 224 x 224 RGB picture, stored pixel by pixel and viewed channel by channel.
const side = 224;
const pixels = new Float32Array(side * side * 3);
for (let i = 0; i < side * side; i++) {
  const [row, column] = [Math.floor(i / side) / side, (i % side) / side];
  pixels.set([row, 0.5 * column, 0.25 * row * column], 3 * i);
}
const picture = { data: pixels, shape: [1, 3, side, side], strides: [0, 1, 3 * side, 3] };

const bright = ops.sqrt(picture);
show(
  "sqrt: the last pixel, gamma-corrected",
  [1, 2, 3].map((channel) => bright.data[channel * side * side - 1]),
);

const means = ops.globalAveragePool(bright);
show("globalAveragePool: the mean of each channel", means.data);

const swatch = ops.expand(means, [1, 3, 1, 2]);
show(`expand: those means as a [${swatch.shape}] swatch`, swatch.data);

const params = ops.calibrate(bright, { dtype: "uint8", axis: 1 });
const packed = ops.quantize(bright, params);
show(
  "quantize: the middle pixel, scaled per channel",
  [0.5, 1.5, 2.5].map((channel) => packed.data[channel * side * side + side / 2]),
);

// Each pixel is a row. R's diagonal says how much each channel adds to those before it.
const { r } = ops.qr({ data: pixels, shape: [side * side, 3] }, { mode: "r", positive: true });
show("qr: the diagonal of R, for 50176 x 3 pixels", [r.data[0], r.data[4], r.data[8]]);
