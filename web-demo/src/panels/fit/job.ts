import type { Ops, Tensor } from "laneops";
import { plainOps } from "../../engine/instances.ts";
import { perform, type Shown } from "../../engine/perform.ts";
import { DATE_UNIT } from "../../files/dates.ts";
import type { Table } from "../../files/savable.ts";
import type { Point } from "../../state/settings.ts";
import { type Dataset, realValues, requireFinite } from "../../tensors/dataset.ts";
import { showShape } from "../../tensors/shape.ts";

type Vector = Tensor<"float64">;

export interface FitView {
  /** The polynomial is in x − centre. That is x itself, unless float64 cannot tell the powers of x apart. */
  centre: number;
  /** From the constant up, with as many digits as it takes to draw the same curve. */
  coefficients: number[];
  rank: number;
  rmsError: number;
  curve: Point[];
  dots: Point[];
  /** Whether x holds dates. */
  isDate: boolean;
}

interface Inputs {
  chip: string;
  source: Dataset | Point[];
  xColumn: number;
  yColumn: number;
  degree: number;
}

const CURVE_STEPS = 240;
/** Squares a little smaller than a dot. */
const DOT_GRID = { across: 300, down: 100 };
/** How far the written formula may stray from the fit, as shares of the RMS error, y's range and y's size. */
const TOLERANCE = { error: 0.01, range: 1e-9, size: 1e-14 };
const DIGITS = { least: 4, most: 17 };

const vector = (data: Float64Array<ArrayBuffer>): Vector => ({ data, shape: [data.length], dtype: "float64" });
const scalar = ({ data }: Tensor): number => Number(data[0]);
const extent = (ops: Ops, x: Vector): Point => [scalar(ops.min(x)), scalar(ops.max(x))];

function columnsOf(ops: Ops, { source, xColumn, yColumn }: Inputs): [x: Vector, y: Vector] {
  const table = Array.isArray(source) ? ops.cast(source, "float64") : realValues(ops, source);
  if (table.shape.length !== 2 || table.shape[1] < 2)
    throw new Error(
      `A fit needs a column for x and one for y, but your data has shape ${showShape(table.shape)}. ` +
        "A column of dates counts if they are written as 2024-01-31.",
    );
  const [x, y] = [xColumn, yColumn].map((column) => vector(ops.take(table, [column], { axis: 1 }).data));
  requireFinite(x);
  requireFinite(y);
  return [x, y];
}

function powers(ops: Ops, x: Vector, centre: number, degree: number): Vector {
  const exponents = Float64Array.from({ length: degree + 1 }, (_, power) => power);
  return ops.pow(ops.reshape(ops.sub(x, centre), [-1, 1]), exponents);
}

/** A round number near the middle. */
function centreOf([least, most]: Point): number {
  const exponent = Math.floor(Math.log10((most - least) / 4 || 1));
  return Number(`${Math.round((least + most) / 2 / 10 ** exponent)}e${exponent}`);
}

/** One point for each square of the chart that has any, so that no outlier goes missing. */
function dotsOf(ops: Ops, x: Vector, y: Vector): Point[] {
  const squaresOf = (values: Vector, squares: number): Vector => {
    const [least, most] = extent(ops, values);
    return ops.round(ops.mul(ops.sub(values, least), squares / (most - least || 1)));
  };
  const [across, down] = [squaresOf(x, DOT_GRID.across).data, squaresOf(y, DOT_GRID.down).data];
  const rows = new Map<number, number>();
  for (let row = 0; row < across.length; row++) rows.set(across[row] * (DOT_GRID.down + 1) + down[row], row);
  return Array.from(rows.values(), (row) => [x.data[row], y.data[row]]);
}

export async function fit(inputs: Inputs): Promise<Shown<FitView>> {
  const { chip, source, degree, xColumn, yColumn } = inputs;
  const ops = await plainOps();
  const [x, y] = columnsOf(ops, inputs);
  const [xRange, [yLeast, yMost]] = [extent(ops, x), extent(ops, y)];
  const rmsOf = (residuals: Vector): number => scalar(ops.norm(residuals)) / Math.sqrt(y.data.length);

  // The fit about the middle of the data is the accurate one, by which any other way to write it is judged.
  const centred = powers(ops, x, centreOf(xRange), degree);
  const best = ops.lstsq(centred, y);
  const target = ops.matmul(centred, best.x);
  const tolerance =
    TOLERANCE.error * rmsOf(ops.sub(y, target)) +
    TOLERANCE.range * (yMost - yLeast) +
    TOLERANCE.size * Math.max(-yLeast, yMost);
  if (!Number.isFinite(tolerance)) throw new Error(`The powers of x up to ${degree} are too large for float64.`);
  const matches = (a: Vector, coefficients: Vector): boolean =>
    scalar(ops.max(ops.abs(ops.sub(ops.matmul(a, coefficients), target)))) <= tolerance;

  const plain = powers(ops, x, 0, degree);
  const inX = ops.lstsq(plain, y);
  const [centre, a] = inX.rank === best.rank && matches(plain, inX.x) ? [0, plain] : [centreOf(xRange), centred];
  const { report, outputs } = await perform(chip, { operator: "lstsq", inputs: { a, b: y } });
  if (!outputs) return { report };

  const solution = outputs.x as Vector;
  const rounded = (digits: number): Vector => vector(solution.data.map((c) => Number(c.toPrecision(digits))));
  let digits = DIGITS.least;
  while (digits < DIGITS.most && !matches(a, rounded(digits))) digits++;

  const fitted = ops.matmul(a, solution);
  const residuals = ops.sub(y, fitted);
  const [from, to] = Array.isArray(source) ? [-1, 1] : xRange;
  const along = vector(
    Float64Array.from({ length: CURVE_STEPS + 1 }, (_, i) => from + ((to - from) * i) / CURVE_STEPS),
  );
  const heights = ops.matmul(powers(ops, along, centre, degree), solution).data;
  const [xHeading, yHeading] = Array.isArray(source) ? [] : [xColumn, yColumn].map((i) => source.columns?.[i]);
  const view = {
    centre,
    coefficients: [...rounded(digits).data],
    rank: scalar(outputs.rank),
    rmsError: rmsOf(residuals),
    curve: Array.from(along.data, (at, i): Point => [at, heights[i]]),
    dots: dotsOf(ops, x, y),
    isDate: xHeading?.isDate ?? false,
  };

  const variable = centre === 0 ? "x" : `(x ${centre < 0 ? "+" : "-"} ${Math.abs(centre)})`;
  const unit = view.isDate ? ` (x in ${DATE_UNIT})` : "";
  const coefficients: Table = {
    columns: [
      [`term${unit}`, view.coefficients.map((_, power) => `${variable}^${power}`)],
      ["coefficient", solution.data],
    ],
  };
  const values: Table = {
    columns: [
      [`${xHeading?.name ?? "x"}${unit}`, x.data],
      [yHeading?.name ?? "y", y.data],
      ["fitted", fitted.data],
      ["residual", residuals.data],
    ],
  };
  return { report, view, downloads: { coefficients, fitted: values } };
}
