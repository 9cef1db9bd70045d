// The console's code, which this browser keeps between visits.
import { computed, signal } from "@preact/signals";
import * as v from "valibot";

const EXAMPLE = `// \`ops\` is loaded for the chosen chip, and \`data\` is your own data, if you have opened any.
const { q, r } = ops.qr([[3, 1], [4, 2]]);
console.log("Q", ops.toArray(q));
console.log("R", ops.toArray(r));

// What is left of e in fewer bits?
for (const dtype of ["float16", "bfloat16", "float8_e4m3fn"]) {
  console.log(dtype, ops.toArray(ops.cast(Math.E, dtype)));
}
`;
const STORAGE_KEY = "laneops-console";
const DRAFTS = v.pipe(v.string(), v.parseJson(), v.array(v.string()), v.minLength(1));

function stored(): string[] {
  try {
    return v.parse(DRAFTS, localStorage.getItem(STORAGE_KEY));
  } catch {
    return [EXAMPLE];
  }
}

/** The code on screen, and then all that it has replaced, the latest first. */
const drafts = signal(stored());
addEventListener("storage", ({ key }) => {
  if (key === STORAGE_KEY) drafts.value = stored();
});

export const consoleSource = computed(() => drafts.value[0]);
export const hasEarlierSource = computed(() => drafts.value.length > 1);
/** False if the browser forbids storage or has no room. */
export const isSourceKept = signal(true);
/** What `readFile` finds in the console. */
export const consoleFile = signal<File | undefined>(undefined);

function keep(next: string[]): void {
  drafts.value = next;
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(next));
    isSourceKept.value = true;
  } catch {
    isSourceKept.value = false;
  }
}

export function editSource(text: string): void {
  if (text !== consoleSource.value) keep(drafts.value.with(0, text));
}

export const replaceSource = (text: string): void => keep([...new Set([text, ...drafts.value])]);

/** The code on screen goes to the back, so that going round loses nothing. */
export const showEarlierSource = (): void => keep([...drafts.value.slice(1), drafts.value[0]]);
