import { useLayoutEffect } from "preact/hooks";
import type { Engine } from "./client.ts";

/** Stops unfinished work when its panel closes. A layout effect is cleaned up before the next panel starts its own. */
export function useCancelOnLeaving(engine: Engine): void {
  useLayoutEffect(
    () => () => {
      if (engine.isBusy) engine.cancel();
    },
    [],
  );
}
