import { cubehelix } from "d3-color";
import type { Tensor } from "laneops";
import { plainOps } from "../../engine/instances.ts";
import { perform, type Shown } from "../../engine/perform.ts";
import { PLANE_RADIUS, type Point, type Settings } from "../../state/settings.ts";
import { type HeatMap, heatMap, paint } from "../../tensors/raster.ts";
import type { Dataset, Real } from "../../tensors/real.ts";

type Complex = Settings["sqrtDtype"];

const SIDE = 384;
const RINGS_PER_DOUBLING = 2;

/** Hue is the angle, and the rings mark the modulus. */
function paintPlane({ data }: Tensor): ImageData {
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

export async function sqrtOfPlane({
  chip,
  dtype,
}: {
  chip: string;
  dtype: Complex;
}): Promise<Shown<{ z: ImageData; root: ImageData }>> {
  const coordinate = (index: number): number => PLANE_RADIUS * ((2 * index + 1) / SIDE - 1);
  const data = new Float64Array(2 * SIDE * SIDE).map((_, i) =>
    i % 2 === 0 ? coordinate((i / 2) % SIDE) : -coordinate(Math.floor(i / 2 / SIDE)),
  );
  const x = (await plainOps()).cast({ data, shape: [SIDE, SIDE], dtype: "complex128" }, dtype);
  const { report, outputs } = await perform(chip, { operator: "sqrt", inputs: { x } });
  return { report, view: outputs && { z: paintPlane(x), root: paintPlane(outputs.out) }, downloads: outputs };
}

export async function sqrtOfPoint({ point, dtype }: { point: Point; dtype: Complex }): Promise<Point> {
  const ops = await plainOps();
  const [re, im] = ops.sqrt({ data: Float64Array.from(point), shape: [], dtype: "complex128" }, { dtype }).data;
  return [re, im];
}

export async function sqrtOfData({
  chip,
  data,
}: {
  chip: string;
  data: Dataset;
}): Promise<Shown<{ x: HeatMap; root: HeatMap }>> {
  const { report, outputs } = await perform(chip, { operator: "sqrt", inputs: { x: data.tensor } });
  const draw = (tensor: Real): HeatMap => heatMap(tensor, data.isPicture);
  return { report, view: outputs && { x: draw(data.tensor), root: draw(outputs.out as Real) }, downloads: outputs };
}
