// Rewrites the generated parts of docs/performance.md.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { nameOf } from "../problems/row.ts";
import { ROWS } from "../problems/rows.ts";
import { describePlatforms, report } from "./report.ts";
import { INTERFACES, interfacesFor, type Results } from "./results.ts";

const PAGE = join(import.meta.dirname, "../../docs/performance.md");

export function writePage(results: Results): void {
  const missing = ROWS.filter((row) => interfacesFor(row).some((face) => !results.rows[nameOf(row)]?.[face]));
  if (missing.length > 0) {
    throw new Error(
      `the page needs a saved result for every row; ${missing.length} have none, such as "${nameOf(missing[0])}"`,
    );
  }
  const parts = { ...report(ROWS, INTERFACES, results), platforms: describePlatforms(results) };
  let page = readFileSync(PAGE, "utf8");
  for (const [name, text] of Object.entries(parts)) {
    const [open, close] = [`<!-- ${name} -->`, `<!-- /${name} -->`];
    page = page.replace(new RegExp(`${open}.*${close}`, "s"), () => [open, text, close].join("\n\n"));
  }
  writeFileSync(PAGE, page);
}
