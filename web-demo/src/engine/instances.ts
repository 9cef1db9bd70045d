import { load, type Ops } from "laneops";

export interface Instance {
  ops: Ops;
  /** What the library logged about its latest plan. */
  lastLine: string;
}

const instances = new Map<string, Promise<Instance>>();
let plain: Promise<Ops> | undefined;

/** The instance that keeps to a chip's limits. */
export function instanceFor(soc: string): Promise<Instance> {
  const instance = instances.get(soc) ?? create(soc);
  instances.set(soc, instance);
  return instance;
}

async function create(soc: string): Promise<Instance> {
  const log = (line: string): void => {
    instance.lastLine = line;
  };
  const instance: Instance = { ops: await load({ soc, log }), lastLine: "" };
  return instance;
}

/** An instance with no limits and no log, for the work around the call on show. */
export function plainOps(): Promise<Ops> {
  plain ??= load();
  return plain;
}
