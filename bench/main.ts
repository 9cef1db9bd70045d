// `npm run bench`. docs/performance.md describes the method.
import { setImmediate } from "node:timers/promises";
import { checkerOf } from "./graph/check.ts";
import { costOf } from "./graph/cost.ts";
import { DECOMPOSITIONS } from "./graph/graph.ts";
import { trace } from "./graph/trace.ts";
import { instanceOf } from "./js/laneops.ts";
import { measureDuel, measureJs, type Trial } from "./js/measure.ts";
import { measureNative } from "./native/measure.ts";
import { Worker } from "./native/worker.ts";
import { type Choice, type Options, parseOptions, USAGE } from "./options.ts";
import { hardware, jsPlatform, nativePlatform } from "./platform.ts";
import { Problem } from "./problems/problem.ts";
import { isDuel } from "./problems/row.ts";
import { duration } from "./report/format.ts";
import { writePages } from "./report/page.ts";
import { everyPeer, faultList, summary, tables, worstRows } from "./report/report.ts";
import {
  faultOf,
  isOurs,
  isPeer,
  loadResults,
  OURS,
  type Results,
  type RowResult,
  saveResults,
} from "./report/results.ts";
import { buildJs, buildNative, installJsPeers, installNativePeers, nativeFolder } from "./setup.ts";

async function measureRow({ row, faces }: Choice, peers: boolean, worker?: Worker): Promise<RowResult> {
  if (isDuel(row)) return { call: await measureDuel(row) };
  const withPeers = peers && !row.isAlone;
  const problem = new Problem(row, await instanceOf(1));
  const written = trace(problem);
  const cost = costOf(written);
  const trial: Trial = { problem, written, check: checkerOf(written), bytesMoved: cost.bytes, withPeers };
  const inJs = faces.filter((face) => face !== "c");
  const result = { cost, ...(inJs.length > 0 && (await measureJs(trial, inJs))) };
  return worker && faces.includes("c") ? { ...result, c: await measureNative(worker, trial) } : result;
}

function failure({ faces }: Choice, error: unknown): RowResult {
  return Object.fromEntries(faces.map((face) => [face, { seconds: {}, faults: { [OURS]: faultOf(error) } }]));
}

/** Lets a run without peers be compared with their saved times. */
function addSavedPeers({ faces }: Choice, result: RowResult, saved: RowResult | undefined): void {
  for (const face of faces) {
    const peers = Object.entries(saved?.[face]?.seconds ?? {}).filter(([name]) => isPeer(name));
    Object.assign(result[face]?.seconds ?? {}, Object.fromEntries(peers));
  }
}

async function measure({ families, peers, build, preset, random }: Options, results: Results): Promise<void> {
  const choices = families.flatMap(({ rows }) => rows);
  const multiplies = choices.some(
    ({ row }) => !isDuel(row) && [undefined, "matmul", ...DECOMPOSITIONS].includes(row.op),
  );
  if (peers) installJsPeers();
  const environment = choices.some(({ faces }) => faces.includes("c")) ? installNativePeers() : undefined;
  if (build) buildJs(multiplies);
  if (build && environment) buildNative(preset, multiplies, peers);
  using worker = environment ? new Worker(environment, nativeFolder(preset)) : undefined;

  // Only such rows need the rate of the GEMM tile, and the pages have them all.
  if (multiplies) {
    results.hardware = hardware();
    results.js = await jsPlatform();
    if (worker) results.native = await nativePlatform(worker, nativeFolder(preset));
  }
  for (const [index, choice] of choices.entries()) {
    const { name } = choice.row;
    const start = performance.now();
    process.stderr.write(`[${index + 1}/${choices.length}] ${name}: `);
    const result = await measureRow(choice, peers, worker).catch((error) => failure(choice, error));
    // One row's garbage must not be collected in another's time. Finalizers run between turns of the event loop.
    globalThis.gc?.();
    await setImmediate();
    const times = choice.faces.map((face) => `${face} ${duration(result[face]?.seconds[OURS])}`);
    console.error(`${times.join(", ")} (took ${duration((performance.now() - start) / 1000)})`);

    if (choice.faces.some((face) => Object.keys(result[face]?.faults ?? {}).some(isOurs))) process.exitCode = 1;
    if (!peers) addSavedPeers(choice, result, results.rows[name]);
    results.rows[name] = { ...results.rows[name], ...result };
    if (peers && !random) saveResults(results);
  }
}

async function main(options: Options): Promise<void> {
  const { families } = options;
  if (options.help || options.list) {
    console.log(options.help ? USAGE : families.flatMap(({ rows }) => rows.map(({ row }) => row.name)).join("\n"));
    return;
  }
  const results = loadResults();
  if (!options.saved) await measure(options, results);
  const parts = [options.random ? worstRows : tables, ...(options["all-peers"] ? [everyPeer] : []), faultList, summary];
  console.log(
    `\n${parts
      .map((part) => part(families, results))
      .filter(Boolean)
      .join("\n\n")}`,
  );
  if (options.write) writePages(results);
}

try {
  await main(parseOptions());
} catch (error) {
  console.error(`bench: ${faultOf(error)}`);
  process.exitCode = 1;
}
