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

interface Props {
  label: string;
  point: Point;
  radius: number;
  onMove(point: Point): void;
}

/** A point that a pointer or the arrow keys move within its parent's box. */
export function Handle({ label, point, radius, onMove }: Props): VNode {
  const keepInside = (value: number): number => Number(Math.min(radius, Math.max(-radius, value)).toFixed(2)) || 0;
  const moveTo = (x: number, y: number): void => onMove([keepInside(x), keepInside(y)]);

  function drag({ currentTarget, pointerId, clientX, clientY }: TargetedPointerEvent<HTMLElement>): void {
    const box = currentTarget.parentElement?.getBoundingClientRect();
    if (!box || !currentTarget.hasPointerCapture(pointerId)) return;
    moveTo(
      radius * ((2 * (clientX - box.left)) / box.width - 1),
      radius * (1 - (2 * (clientY - box.top)) / box.height),
    );
  }

  function nudge(event: KeyboardEvent): void {
    const direction = ARROWS[event.key];
    if (!direction) return;
    event.preventDefault();
    const step = radius / KEY_STEPS_PER_RADIUS;
    moveTo(point[0] + step * direction[0], point[1] + step * direction[1]);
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
