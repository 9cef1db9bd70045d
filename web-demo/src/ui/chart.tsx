import { type PlotOptions, plot } from "@observablehq/plot";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { showNumber } from "./format.ts";

type Options = PlotOptions & Record<"marginLeft" | "marginRight" | "marginBottom", number>;

/** Ticks fall on round numbers, so all their digits are few, and tell them apart. */
export const AXIS = { label: null, tickSize: 0, tickFormat: (value: number): string => showNumber(value, 15) };

/** The margins grow by as much as the labels of the ticks stick out. */
function draw(element: HTMLElement, options: Options): void {
  const box = element.getBoundingClientRect();
  const sized = { ...options, width: box.width, height: box.height, style: { font: "inherit" } };
  element.replaceChildren(plot(sized));
  const labels = Array.from(element.querySelectorAll('[aria-label$="tick label"]'), (g) => g.getBoundingClientRect());
  const excess = (of: (label: DOMRect) => number): number => Math.ceil(Math.max(0, ...labels.map(of)));
  const margins = {
    marginLeft: options.marginLeft + excess(({ left }) => box.left - left),
    marginRight: options.marginRight + excess(({ right }) => right - box.right),
    marginBottom: options.marginBottom + excess(({ bottom }) => bottom - box.bottom),
  };
  element.replaceChildren(plot({ ...sized, ...margins }));
}

/** A plot that fills its box, and is drawn again when the box changes size. */
export function Chart({ options }: { options: Options }): VNode {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = box.current as HTMLDivElement;
    const observer = new ResizeObserver(() => element.clientWidth > 0 && draw(element, options));
    observer.observe(element);
    return () => observer.disconnect();
  }, [options]);
  return <div class="chart" ref={box} />;
}

export type { Options as ChartOptions };
