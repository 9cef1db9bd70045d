import type { TargetedPointerEvent, VNode } from "preact";
import type { Point } from "../state/settings.ts";
import { showNumber } from "./format.ts";

const ARROWS: Record<string, Point | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
const KEY_STEPS_PER_RADIUS = 20;

/** Where a point lies in a box that spans `radius` each way from zero. */
export function position([x, y]: Point, radius: number): { left: string; top: string } {
  return { left: `${50 + (50 * x) / radius}%`, top: `${50 - (50 * y) / radius}%` };
}

function keepInside(point: Point, radius: number): Point {
  return point.map((value) => Number(Math.min(radius, Math.max(-radius, value)).toFixed(2)) || 0) as Point;
}

/** The way back from `position`. */
export function pointUnder({ clientX, clientY }: PointerEvent, element: Element, radius: number): Point {
  const { left, top, width, height } = element.getBoundingClientRect();
  const [x, y] = [(2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height];
  return keepInside([radius * x, radius * y], radius);
}

interface Props {
  label: string;
  point: Point;
  radius: number;
  onMove(point: Point): void;
}

/** A point that a pointer or the arrow keys move within its parent's box. */
export function Handle({ label, point, radius, onMove }: Props): VNode {
  function drag(event: TargetedPointerEvent<HTMLElement>): void {
    const { currentTarget: handle, pointerId } = event;
    if (handle.parentElement && handle.hasPointerCapture(pointerId))
      onMove(pointUnder(event, handle.parentElement, radius));
  }

  function nudge(event: KeyboardEvent): void {
    const direction = ARROWS[event.key];
    if (!direction) return;
    event.preventDefault();
    const step = radius / KEY_STEPS_PER_RADIUS;
    onMove(keepInside([point[0] + step * direction[0], point[1] + step * direction[1]], radius));
  }

  return (
    <button
      type="button"
      class="handle"
      aria-label={`${label} at ${point.map((value) => showNumber(value)).join(", ")}`}
      style={position(point, radius)}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onKeyDown={nudge}
    />
  );
}
