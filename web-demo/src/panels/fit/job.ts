import type { Tensor } from "laneops";
import { perform, type Shown } from "../../engine/perform.ts";
import type { Point } from "../../state/settings.ts";
import { type Dataset, toRows } from "../../tensors/real.ts";
import { showShape } from "../../tensors/shape.ts";

/** The polynomial is in t = (x − centre) / radius, since the powers of a year, say, are nearly parallel. */
interface Variable {
  centre: number;
  radius: number;
}

export interface FitView extends Variable {
  /** From the constant up. */
  coefficients: number[];
  rank: number;
  rmsError: number;
  curve: Point[];
  /** The points, thinned out if there are too many to draw. */
  dots: Point[];
}

const CURVE_STEPS = 240;
const MOST_DOTS = 1000;

function pointsOf({ tensor: { data, shape } }: Dataset): Point[] {
  if (shape.length !== 2 || shape[1] !== 2)
    throw new Error(`A fit needs two columns, x and y, but your data has shape ${showShape(shape)}.`);
  const bad = data.findIndex((value) => !Number.isFinite(value));
  if (bad >= 0)
    throw new Error(`A fit needs finite numbers, but row ${Math.floor(bad / 2) + 1} of your data has ${data[bad]}.`);
  return toRows(data, 2) as Point[];
}

function spanning(points: Point[]): Variable {
  const least = points.reduce((soFar, [x]) => Math.min(soFar, x), Infinity);
  const most = points.reduce((soFar, [x]) => Math.max(soFar, x), -Infinity);
  return { centre: (least + most) / 2, radius: (most - least) / 2 || 1 };
}

export async function fit({
  chip,
  source,
  degree,
}: {
  chip: string;
  source: Dataset | Point[];
  degree: number;
}): Promise<Shown<FitView>> {
  const points = Array.isArray(source) ? source : pointsOf(source);
  const { centre, radius } = Array.isArray(source) ? { centre: 0, radius: 1 } : spanning(points);
  const terms = degree + 1;
  const powers = new Float64Array(points.length * terms).map(
    (_, i) => ((points[Math.floor(i / terms)][0] - centre) / radius) ** (i % terms),
  );
  const a: Tensor = { data: powers, shape: [points.length, terms], dtype: "float64" };
  const b: Tensor = { data: Float64Array.from(points, ([, y]) => y), shape: [points.length], dtype: "float64" };
  const { report, outputs } = await perform(chip, { operator: "lstsq", inputs: { a, b } });
  if (!outputs) return { report };

  const coefficients = Array.from(outputs.x.data as Float64Array);
  const valueAt = (x: number): number => coefficients.reduceRight((sum, c) => (sum * (x - centre)) / radius + c, 0);
  const distance = points.reduce((soFar, [x, y]) => Math.hypot(soFar, valueAt(x) - y), 0);
  const curve = Array.from({ length: CURVE_STEPS + 1 }, (_, i): Point => {
    const x = centre + radius * ((2 * i) / CURVE_STEPS - 1);
    return [x, valueAt(x)];
  });
  const dots = points.filter((_, i) => i % Math.ceil(points.length / MOST_DOTS) === 0);
  const view = {
    centre,
    radius,
    coefficients,
    rank: Number(outputs.rank.data[0]),
    rmsError: distance / Math.sqrt(points.length),
    curve,
    dots,
  };
  return { report, view, downloads: { coefficients: outputs.x } };
}
