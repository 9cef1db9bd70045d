// Rewrites the generated parts of the two pages on performance.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { choose } from "../options.ts";
import { FAMILIES } from "../problems/families.ts";
import { faultList, losses, platforms, sideBySide, summary, tables } from "./report.ts";
import type { Results } from "./results.ts";

function fill(file: string, parts: Record<string, string>): void {
  const path = join(import.meta.dirname, "../../docs", file);
  let page = readFileSync(path, "utf8");
  for (const [name, text] of Object.entries(parts)) {
    const [open, close] = [`<!-- ${name} -->`, `<!-- /${name} -->`];
    page = page.replace(new RegExp(`${open}.*${close}`, "s"), () => [open, text.trim(), close].join("\n\n"));
  }
  writeFileSync(path, page);
}

export function writePages(results: Results): void {
  const families = choose(FAMILIES);
  const choices = families.flatMap(({ rows }) => rows);
  const missing = choices.filter(({ row, faces }) => faces.some((face) => !results.rows[row.name]?.[face]));
  if (missing.length > 0) {
    throw new Error(
      `the pages need a saved result for every row; ${missing.length} have none, such as "${missing[0].row.name}"`,
    );
  }
  fill("performance.md", {
    jobs: sideBySide(families[0], results),
    summary: summary(families, results),
    platforms: platforms(results),
  });
  fill("performance-tables.md", {
    losses: losses(families, results),
    tables: `${tables(families, results)}\n\n${faultList(families, results)}`,
  });
}
