// Keeps the settings in the address. A link holds neither data files nor the console's code.
import { computed, effect, signal } from "@preact/signals";
import * as v from "valibot";
import { DEFAULTS, SCHEMA, type Settings, settings, update } from "./settings.ts";

const lastLink = signal<{ restored: Settings; ignored: string[] } | undefined>(undefined);

/** The settings for which the link had no acceptable value, until the visitor changes any. */
export const ignoredSettings = computed(() =>
  lastLink.value?.restored === settings.value ? lastLink.value.ignored : [],
);

export function dismissIgnored(): void {
  lastLink.value = undefined;
}

const KEYS = Object.keys(DEFAULTS) as (keyof Settings)[];
/** Browsers limit how often the address may change, and a drag would pass the limit. */
const ADDRESS_DELAY_MS = 200;

const encode = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

export function linkTo(state: Settings): string {
  const changed = KEYS.filter((key) => encode(state[key]) !== encode(DEFAULTS[key]));
  const link = new URL(location.href);
  link.hash = new URLSearchParams(changed.map((key) => [key, encode(state[key])])).toString();
  return link.href;
}

function restore(): void {
  const given = new URLSearchParams(location.hash.slice(1));
  const restored = { ...DEFAULTS };
  const ignored: string[] = [];
  for (const key of KEYS) {
    const text = given.get(key);
    if (text === null) continue;
    try {
      const value: unknown = typeof DEFAULTS[key] === "string" ? text : JSON.parse(text);
      Object.assign(restored, { [key]: v.parse(SCHEMA.entries[key], value) });
    } catch {
      ignored.push(key);
    }
  }
  history.replaceState({ panel: restored.panel }, "");
  settings.value = restored;
  lastLink.value = { restored, ignored };
}

/** Each panel visited is a step in the history. Going back changes only the panel, and so undoes no work. */
export function followAddress(): void {
  restore();
  addEventListener("popstate", ({ state }) => (state ? update({ panel: state.panel }) : restore()));
  effect(() => {
    const [link, state] = [linkTo(settings.value), { panel: settings.value.panel }];
    if (history.state?.panel !== state.panel) history.pushState(state, "", link);
    const timer = setTimeout(() => history.replaceState(state, "", link), ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  });
}
