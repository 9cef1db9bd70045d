// `npm run bench`. docs/performance.md describes the method.
import { setImmediate } from "node:timers/promises";
import { measureJs } from "./js/measure.ts";
import { measureNative } from "./native/measure.ts";
import { Worker } from "./native/worker.ts";
import { type Options, parseOptions, USAGE } from "./options.ts";
import { hardware, jsPlatform, nativePlatform } from "./platform.ts";
import { problemOf } from "./problems/problem.ts";
import { isLinalg, nameOf, type Row } from "./problems/row.ts";
import { duration } from "./report/format.ts";
import { writePage } from "./report/page.ts";
import { report, worstRows } from "./report/report.ts";
import {
  faultOf,
  INTERFACES,
  interfacesFor,
  isOurs,
  isPeer,
  loadResults,
  OURS,
  type Results,
  type RowResult,
  saveResults,
} from "./report/results.ts";
import { buildJs, buildNative, installJsPeers, installNativePeers } from "./setup.ts";

async function measureRow(row: Row, { interfaces, peers }: Options, worker?: Worker): Promise<RowResult> {
  const problem = problemOf(row);
  const faces = interfacesFor(row)
    .filter((face) => face !== "c")
    .filter((face) => interfaces.includes(face));
  const result = faces.length > 0 ? await measureJs(problem, faces, peers) : {};
  // One row's garbage must not be collected in another's time. Finalizers run between turns of the event loop.
  globalThis.gc?.();
  await setImmediate();
  return worker ? { ...result, c: await measureNative(worker, problem, peers) } : result;
}

/** Lets a run without peers be compared with their saved times. */
function addSavedPeers(result: RowResult, saved: RowResult | undefined): void {
  for (const face of INTERFACES) {
    const peers = Object.entries(saved?.[face]?.seconds ?? {}).filter(([name]) => isPeer(name));
    Object.assign(result[face]?.seconds ?? {}, Object.fromEntries(peers));
  }
}

async function measure(options: Options, results: Results): Promise<void> {
  const { rows, interfaces, peers, build } = options;
  const js = interfaces.some((face) => face !== "c");
  const linalg = rows.some(isLinalg);
  if (peers) installJsPeers();
  const environment = interfaces.includes("c") ? installNativePeers() : undefined;
  if (build && js) buildJs(linalg);
  if (build && environment) buildNative(linalg, peers);
  using worker = environment ? new Worker(environment) : undefined;

  // Only these rows need the rate of the GEMM tile, and the page has them all.
  if (linalg) {
    results.hardware = hardware();
    if (js) results.js = await jsPlatform();
    if (worker) results.native = await nativePlatform(worker);
  }
  for (const [index, row] of rows.entries()) {
    const name = nameOf(row);
    const start = performance.now();
    process.stderr.write(`[${index + 1}/${rows.length}] ${name}: `);
    const result = await measureRow(row, options, worker);
    const times = Object.entries(result).map(([face, { seconds }]) => `${face} ${duration(seconds[OURS])}`);
    console.error(`${times.join(", ")} (took ${duration((performance.now() - start) / 1000)})`);

    if (Object.values(result).some(({ faults }) => Object.keys(faults).some(isOurs))) process.exitCode = 1;
    if (!peers) addSavedPeers(result, results.rows[name]);
    results.rows[name] = { ...results.rows[name], ...result };
    if (peers) saveResults(results);
  }
}

async function main(options: Options): Promise<void> {
  const { rows, interfaces } = options;
  if (options.help || options.list) {
    console.log(options.help ? USAGE : rows.map(nameOf).join("\n"));
    return;
  }
  const results = loadResults();
  if (!options.saved) await measure(options, results);
  if (options.random) {
    console.log(`\n${worstRows(rows, interfaces, results)}`);
  } else {
    const { tables, summary } = report(rows, interfaces, results);
    console.log(`\n${tables}\n\n${summary}`);
  }
  if (options.write) writePage(results);
}

try {
  await main(parseOptions());
} catch (error) {
  console.error(`bench: ${faultOf(error)}`);
  process.exitCode = 1;
}
