// Keeps the settings in the address. A link holds neither data files nor the console's code.
import { effect, signal } from "@preact/signals";
import * as v from "valibot";
import { DEFAULTS, SCHEMA, type Settings, settings } from "./settings.ts";

/** The settings for which the last link had no acceptable value. */
export const ignoredSettings = signal<string[]>([]);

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
  settings.value = restored;
  ignoredSettings.value = ignored;
}

export function followAddress(): void {
  restore();
  addEventListener("hashchange", restore);
  effect(() => {
    const timer = setTimeout((link) => history.replaceState(null, "", link), ADDRESS_DELAY_MS, linkTo(settings.value));
    return () => clearTimeout(timer);
  });
}
