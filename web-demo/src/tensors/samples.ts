// The data that the panels open on. It is the same on every visit, so that a link shows what its sender saw.
import { randomLcg, randomNormal } from "d3-random";
import type { Tensor } from "laneops";
import type { Dataset } from "./dataset.ts";
import { count } from "./shape.ts";

export function noise(shape: number[], seed = 1): Tensor<"float64"> {
  const normal = randomNormal.source(randomLcg(seed))();
  return { data: new Float64Array(count(shape)).map(() => normal()), shape, dtype: "float64" };
}

/** Like a trained layer: a few rows are far larger than the rest. */
function weights(): Tensor<"float32"> {
  const [rows, columns] = [96, 144];
  const spread = noise([rows], 2).data.map((z) => 0.02 * Math.exp(1.2 * z));
  const data = Float32Array.from(noise([rows, columns]).data, (z, i) => z * spread[Math.floor(i / columns)]);
  return { data, shape: [rows, columns], dtype: "float32" };
}

type Colour = number[];

function mix(from: Colour, to: Colour, amount: number): Colour {
  const share = Math.min(1, Math.max(0, amount));
  return from.map((value, channel) => value + (to[channel] - value) * share);
}

function sunsetAt(x: number, y: number): Colour {
  const fromSun = Math.hypot(x - 0.98, y - 0.44);
  let colour = mix(mix([0.1, 0.11, 0.36], [0.78, 0.3, 0.42], y / 0.38), [0.99, 0.62, 0.3], (y - 0.3) / 0.3);
  colour = mix(colour, [1, 0.8, 0.42], Math.exp(-6 * fromSun));
  colour = mix(colour, [1, 0.94, 0.62], (0.09 - fromSun) * 200);
  for (let range = 0; range < 4; range++) {
    const waves = [1, 2.3, 5.1, 11.7].reduce((sum, k) => sum + Math.sin(k * (3.1 * x + 2.4 * range + k)) / k, 0);
    const depth = y - (0.57 + 0.11 * range + 0.045 * waves);
    const rock = mix([0.52, 0.22, 0.38], [0.04, 0.05, 0.16], range / 3);
    colour = mix(colour, mix(rock, [0.8, 0.4, 0.42], depth * 2), depth * 200);
  }
  return colour;
}

const GLAZES: Colour[] = [
  [0.09, 0.2, 0.45],
  [0.13, 0.55, 0.62],
  [0.96, 0.9, 0.76],
  [0.95, 0.68, 0.2],
  [0.78, 0.25, 0.2],
  [0.33, 0.55, 0.3],
];
const TILES_DOWN = 13;

/** Uneven tiles with grout between them: each pixel takes the colour of the nearest tile's centre. */
function mosaicAt(): (x: number, y: number) => Colour {
  const random = randomLcg(7);
  const tiles = Array.from({ length: 2 * TILES_DOWN ** 2 }, (_, i) => ({
    x: (Math.floor(i / TILES_DOWN) + random()) / TILES_DOWN,
    y: ((i % TILES_DOWN) + random()) / TILES_DOWN,
    glaze: GLAZES[Math.floor(random() * GLAZES.length)].map((value) => value * (0.8 + 0.2 * random())),
  }));
  return (x, y) => {
    let [nearest, least, second] = [tiles[0], Infinity, Infinity];
    for (const tile of tiles) {
      const distance = Math.sqrt((tile.x - x) ** 2 + (tile.y - y) ** 2);
      second = Math.min(second, Math.max(least, distance));
      if (distance < least) [nearest, least] = [tile, distance];
    }
    return mix([0.12, 0.1, 0.1], mix(nearest.glaze, [1, 1, 1], 0.25 - 5 * least), (second - least) * 110);
  };
}

function picture(colourAt: (x: number, y: number) => Colour): Tensor<"float32"> {
  const [height, width] = [240, 360];
  const data = new Float32Array(height * width * 3);
  for (let i = 0; i < height * width; i++)
    data.set(colourAt((i % width) / height, Math.floor(i / width) / height), i * 3);
  return { data, shape: [height, width, 3], dtype: "float32" };
}

/** The sunset has smooth gradients, in which coarse steps show as bands. The mosaic has edges at every angle. */
const SAMPLES = { sunset: () => picture(sunsetAt), mosaic: () => picture(mosaicAt()), weights };
const made: Partial<Record<keyof typeof SAMPLES, Tensor>> = {};

export function sample(name: keyof typeof SAMPLES): Dataset {
  made[name] ??= SAMPLES[name]();
  return { id: name, name, tensor: made[name], isPicture: name !== "weights" };
}

/** Like a convolution's output: each channel answers to another place, more or less strongly. */
export function featureMaps(channels: number, side: number): Tensor<"float32"> {
  const data = new Float32Array(channels * side * side).map((_, i) => {
    const channel = Math.floor(i / side ** 2);
    const [x, y] = [i % side, Math.floor(i / side) % side].map((index) => (index + 0.5) / side - 0.5);
    const distance = Math.hypot(x - 0.25 * Math.cos(2.4 * channel), y - 0.25 * Math.sin(2.4 * channel));
    return Math.cos(1.1 * channel) * 0.6 + 0.4 * Math.cos((7 + channel) * distance);
  });
  return { data, shape: [1, channels, side, side], dtype: "float32" };
}
