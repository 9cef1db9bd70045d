import { type PlotOptions, plot } from "@observablehq/plot";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** A plot that fills its box, and is drawn again when the box changes size. */
export function Chart({ options }: { options: PlotOptions }): VNode {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = box.current as HTMLDivElement;
    const observer = new ResizeObserver(
      ([
        {
          contentRect: { width, height },
        },
      ]) => {
        if (width > 0) element.replaceChildren(plot({ ...options, width, height, style: { font: "inherit" } }));
      },
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, [options]);
  return <div class="chart" ref={box} />;
}
