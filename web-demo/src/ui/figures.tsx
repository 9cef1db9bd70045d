import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Raster } from "../tensors/raster.ts";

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

/** The width at which a picture is as tall as it may be. */
export const widestFor = ({ width, height }: ImageData): string => `calc(var(--tallest-picture) * ${width / height})`;

export function Pixels({ raster: { image, isPicture }, label }: { raster: Raster; label: string }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => canvas.current?.getContext("2d")?.putImageData(image, 0, 0), [image]);
  const { width, height } = image;
  const ratio = width / height;
  const style = {
    aspectRatio: `${isPicture ? ratio : Math.min(3, Math.max(0.75, ratio))}`,
    maxWidth: isPicture ? widestFor(image) : undefined,
    imageRendering: width <= WIDEST_BLOCKY ? "pixelated" : "auto",
  };
  return <canvas ref={canvas} role="img" aria-label={label} width={width} height={height} style={style} />;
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
