import { cubehelix } from "d3-color";
import type { Tensor } from "laneops";
import { plainOps } from "../../engine/instances.ts";
import { perform, type Shown } from "../../engine/perform.ts";
import { FLOAT_DTYPES, PLANE_RADIUS, type Point, type Settings } from "../../state/settings.ts";
import { type Dataset, isComplex } from "../../tensors/dataset.ts";
import { type HeatMap, heatMap } from "../../tensors/heat-map.ts";
import { paint, type Raster } from "../../tensors/raster.ts";

type Complex = Settings["sqrtDtype"];

const SIDE = 384;
const RINGS_PER_DOUBLING = 2;

/** Hue is the angle, and the rings mark the modulus. */
function paintPlane({ data }: Tensor): Raster {
  return paint(SIDE, SIDE, (i) => {
    const [re, im] = [Number(data[2 * i]), Number(data[2 * i + 1])];
    const rings = (RINGS_PER_DOUBLING * Math.log2(re * re + im * im)) / 2;
    const { r, g, b } = cubehelix(
      250 + (180 / Math.PI) * Math.atan2(im, re),
      0.95,
      0.54 + 0.13 * (rings - Math.floor(rings)),
    ).rgb();
    return [r, g, b, 255];
  });
}

export async function sqrtOfPlane({ dtype }: { dtype: Complex }): Promise<{ z: Raster; root: Raster }> {
  const coordinate = (index: number): number => PLANE_RADIUS * ((2 * index + 1) / SIDE - 1);
  const data = new Float64Array(2 * SIDE * SIDE).map((_, i) =>
    i % 2 === 0 ? coordinate((i / 2) % SIDE) : -coordinate(Math.floor(i / 2 / SIDE)),
  );
  const ops = await plainOps();
  const z = ops.cast({ data, shape: [SIDE, SIDE], dtype: "complex128" }, dtype);
  return { z: paintPlane(z), root: paintPlane(ops.sqrt(z)) };
}

export async function sqrtOfPoint({
  chip,
  point,
  dtype,
}: {
  chip: string;
  point: Point;
  dtype: Complex;
}): Promise<Shown<Point>> {
  const x = (await plainOps()).cast({ data: Float64Array.from(point), shape: [1], dtype: "complex128" }, dtype);
  const { report, outputs } = await perform(chip, { operator: "sqrt", inputs: { x } });
  return {
    report,
    view: outputs && (Array.from(outputs.out.data as Float64Array) as Point),
    downloads: outputs && { root: outputs.out },
  };
}

export async function sqrtOfData({
  chip,
  data,
}: {
  chip: string;
  data: Dataset;
}): Promise<Shown<{ x: HeatMap; root: HeatMap }>> {
  const ops = await plainOps();
  const isKept = isComplex(data.tensor) || FLOAT_DTYPES.some((dtype) => dtype === data.tensor.dtype);
  const x = isKept ? data.tensor : ops.cast(data.tensor, "float64");
  const { report, outputs } = await perform(chip, { operator: "sqrt", inputs: { x } });
  if (!outputs) return { report };
  const draw = (tensor: Tensor): HeatMap => heatMap(ops, tensor, data.isPicture);
  return { report, view: { x: draw(x), root: draw(outputs.out) }, downloads: { roots: outputs.out } };
}
