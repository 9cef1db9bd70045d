import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type HeatMap, signed } from "../tensors/raster.ts";
import { showShape } from "../tensors/shape.ts";
import { showNumber } from "./format.ts";

export function Figure({
  title,
  note,
  children,
}: {
  title: string;
  note?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <figure aria-label={title}>
      <figcaption>
        <strong>{title}</strong> <span>{note}</span>
      </figcaption>
      {children}
    </figure>
  );
}

/** Up to this width each value is drawn as a sharp square. Beyond it, uneven squares would look like a pattern. */
const WIDEST_BLOCKY = 160;

export function Pixels({ image, label }: { image: ImageData; label: string }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => canvas.current?.getContext("2d")?.putImageData(image, 0, 0), [image]);
  const { width, height } = image;
  const style = {
    aspectRatio: `${Math.min(3, Math.max(0.75, width / height))}`,
    imageRendering: width <= WIDEST_BLOCKY ? "pixelated" : "auto",
  };
  return <canvas ref={canvas} role="img" aria-label={label} width={width} height={height} style={style} />;
}

/** The background of a number, paler than its pixel so that the digits stay legible. */
export function tint(value: number, limit: number): string {
  const [red, green, blue, alpha] = signed(limit)(value);
  return `rgb(${red} ${green} ${blue} / ${alpha / 500})`;
}

export function Cells({ rows, colour }: { rows: number[][]; colour(value: number): string }): VNode {
  return (
    <div class="scrolls">
      <table class="cells">
        <tbody>
          {rows.map((row, i) => (
            <tr key={i}>
              {row.map((value, j) => (
                <td key={j} style={{ background: colour(value) }}>
                  {showNumber(value)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function HeatMapFigure({ title, map }: { title: string; map: HeatMap }): VNode {
  return (
    <Figure title={title} note={showShape(map.shape)}>
      {"cells" in map ? (
        <Cells rows={map.cells} colour={(value) => tint(value, map.limit)} />
      ) : (
        <>
          <Pixels image={map.image} label={`Heat map of ${title}`} />
          {!map.isPicture && (
            <div class="legend">
              {showNumber(-map.limit, 3)} <i /> {showNumber(map.limit, 3)}
            </div>
          )}
        </>
      )}
    </Figure>
  );
}

/** Named readings. One that is undefined or false is left out. */
export function Readings({
  of,
  layout = "row",
}: {
  of: Record<string, string | false | undefined>;
  layout?: "row" | "column" | "list";
}): VNode {
  return (
    <dl class={`readings ${layout}`}>
      {Object.entries(of).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
