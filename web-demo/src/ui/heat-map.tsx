import type { VNode } from "preact";
import type { HeatMap, Value } from "../tensors/heat-map.ts";
import { signed } from "../tensors/raster.ts";
import { asMatrix, showShape } from "../tensors/shape.ts";
import { Figure, Pixels } from "./figures.tsx";
import { showComplex, showNumber } from "./format.ts";

/** The background of a number, paler than its pixel so that the digits stay legible. */
export function tint(value: number, limit: number): string {
  const [red, green, blue, alpha] = signed(limit)(value);
  return `rgb(${red} ${green} ${blue} / ${alpha / 500})`;
}

/** Numbers below 1 spend their width on leading zeros. */
const DIGITS_OF_FRACTIONS = 4;

const sizeOf = (value: Value): number => (Array.isArray(value) ? Math.hypot(...value) : Math.abs(value));

const show = (value: Value, digits = sizeOf(value) < 1 ? DIGITS_OF_FRACTIONS : undefined): string =>
  Array.isArray(value) ? showComplex(value, digits) : showNumber(value, digits);

interface CellsProps {
  rows: Value[][];
  colour(value: number): string;
  isDense?: boolean;
}

/** Pointing at a cell shows all its digits. */
export function Cells({ rows, colour, isDense }: CellsProps): VNode {
  return (
    <div class={isDense ? "scrolls dense" : "scrolls"}>
      <table class="cells">
        <tbody>
          {rows.map((row, i) => (
            <tr key={i}>
              {row.map((value, j) => (
                <td
                  key={j}
                  title={show(value, 17)}
                  style={{ background: colour(Array.isArray(value) ? sizeOf(value) : value) }}
                >
                  {show(value)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function HeatMapFigure({ title, map, numbersOnly }: { title: string; map: HeatMap; numbersOnly?: true }): VNode {
  const { shape, limit, cells, raster } = map;
  const [rows, columns] = asMatrix(shape);
  const isCut = cells.length > 0 && (cells.length < rows || cells[0].length < columns);
  const listed = isCut ? `, the first ${cells.length} × ${cells[0].length} listed` : "";
  const isDrawn = raster && (raster.isPicture || !numbersOnly);
  return (
    <Figure title={title} note={showShape(shape) + listed}>
      {isDrawn && <Pixels raster={raster} label={`Heat map of ${title}`} />}
      {isDrawn && !raster.isPicture && (
        <div class="legend">
          {showNumber(-limit, 3)} <i /> {showNumber(limit, 3)}
        </div>
      )}
      {cells.length > 0 && (
        <Cells rows={cells} colour={(value) => tint(value, limit)} isDense={numbersOnly ?? raster !== undefined} />
      )}
    </Figure>
  );
}
