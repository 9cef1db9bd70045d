// Results as tables.
import { bytesOf, flopsOf, hasLimit, isLinalg, nameOf, type Row } from "../problems/row.ts";
import { type Column, duration, figure, percent, ratio, table } from "./format.ts";
import {
  fastestPeer,
  type Interface,
  LIMIT,
  type Measurement,
  OURS,
  PHASE_TWO,
  type Platform,
  type Results,
  THREADED,
} from "./results.ts";
import { countsInMean, type Goal, goalsOf, isMet, MEAN_TARGETS, type Ratios, ratiosOf } from "./targets.ts";

const TITLES: Record<Interface, string> = { plan: "JS plan", call: "JS plain call", c: "C" };
const WORST_ROWS = 25;

/** One row through one interface. */
interface Line extends Measurement {
  row: Row;
  face: Interface;
  ratios: Ratios;
  goals: Goal[];
  platform?: Platform;
}

function linesOf(rows: Row[], face: Interface, results: Results): Line[] {
  return rows.flatMap((row) => {
    const measurement = results.rows[nameOf(row)]?.[face];
    const ratios = ratiosOf(row, face, results);
    const platform = face === "c" ? results.native : results.js;
    return measurement ? [{ ...measurement, row, face, ratios, goals: goalsOf(row, face, ratios), platform }] : [];
  });
}

function verdict({ label, met, value }: Goal): string {
  if (met === undefined) return `– ${label}`;
  return `${met ? "✓" : "✗"} ${label}${value === undefined ? "" : ` (${ratio(value)})`}`;
}

const gigaflops = ({ row, seconds }: Line): number => flopsOf(row) / seconds[OURS] / 1e9;
const bytesPerSecond = ({ row, seconds }: Line): number => bytesOf(row) / seconds[OURS];

function tileRate({ row, platform }: Line): number {
  return platform?.tile[row.dtype === "float32" || row.dtype === "complex64" ? "float32" : "float64"] ?? NaN;
}

const COLUMNS = {
  row: { title: "Row", text: true, cell: ({ row }) => nameOf(row) },
  face: { title: "Interface", text: true, cell: ({ face }) => TITLES[face] },
  ours: {
    title: "laneops",
    cell: ({ seconds }) => duration(seconds[OURS]) + (seconds[PHASE_TWO] ? ` (${duration(seconds[PHASE_TWO])})` : ""),
  },
  peer: { title: "Fastest peer", text: true, cell: (line) => fastestPeer(line)?.name ?? "–" },
  peerTime: { title: "Its time", cell: (line) => duration(fastestPeer(line)?.seconds) },
  ratio: { title: "Ratio", cell: ({ ratios }) => ratio(ratios.peer) },
  limit: { title: "Limit", cell: ({ seconds }) => duration(seconds[LIMIT]) },
  ofLimit: { title: "Of limit", cell: ({ ratios }) => percent(ratios.limit) },
  bandwidth: { title: "GB/s", cell: (line) => figure(bytesPerSecond(line) / 1e9) },
  gigaflops: { title: "GFLOP/s", cell: (line) => figure(gigaflops(line)) },
  ofTile: { title: "Of tile", cell: (line) => percent(gigaflops(line) / tileRate(line)) },
  leadOnLapack: { title: "Ratio to LAPACK", cell: ({ ratios }) => ratio(ratios.lapack) },
  timeOfLapack: { title: "Time ÷ LAPACK's", cell: ({ ratios }) => ratio(1 / ratios.lapack) },
  threaded: { title: "Threaded", cell: ({ seconds }) => duration(seconds[THREADED]) },
  speedUp: { title: "Speed-up", cell: ({ ratios }) => ratio(ratios.threads) },
  target: { title: "Target", text: true, cell: ({ goals }) => goals.map(verdict).join(", ") },
} satisfies Record<string, Column<Line>>;

function tableOf(lines: Line[], ...names: (keyof typeof COLUMNS)[]): string {
  const columns: Column<Line>[] = names.map((name) => COLUMNS[name]);
  return table(columns, lines);
}

interface Section {
  title: string;
  lines: Line[];
  columns: (keyof typeof COLUMNS)[];
  meanTarget?: number;
}

function sectionsOf(rows: Row[], faces: readonly Interface[], results: Results): Section[] {
  const compared = ["row", "ours", "peer", "peerTime", "ratio"] as const;
  const select = (face: Interface, test: (row: Row) => unknown) => linesOf(rows.filter(test), face, results);
  const sections: Section[] = [
    ...faces.map(
      (face): Section => ({
        title: `Elementwise and reductions, ${TITLES[face]}`,
        lines: select(face, (row) => !isLinalg(row) && !row.threads),
        columns: [...compared, "limit", "ofLimit", "target"],
        meanTarget: MEAN_TARGETS[face],
      }),
    ),
    ...faces.map(
      (face): Section => ({
        title: `QR and least squares, ${TITLES[face]}`,
        lines: select(face, (row) => isLinalg(row) && !row.threads),
        columns: [...compared, "gigaflops", "ofTile", face === "c" ? "leadOnLapack" : "timeOfLapack", "target"],
      }),
    ),
    {
      title: "Threads",
      lines: faces.flatMap((face) => select(face, (row) => row.threads)),
      columns: ["row", "face", "ours", "threaded", "speedUp", "target"],
    },
  ];
  return sections.filter(({ lines }) => lines.length > 0);
}

function geometricMean({ lines }: Section): number {
  const logs = lines
    .filter(({ row, face }) => countsInMean(row, face))
    .map(({ ratios }) => Math.log(ratios.peer))
    .filter(Number.isFinite);
  return Math.exp(logs.reduce((a, b) => a + b, 0) / logs.length);
}

function rowsOnTarget({ lines }: Section): string {
  const judged = lines.map(({ goals }) => isMet(goals)).filter((met) => met !== undefined);
  return `${judged.filter(Boolean).length} of ${judged.length}`;
}

const SUMMARY: Column<Section>[] = [
  { title: "Table", text: true, cell: ({ title }) => title },
  { title: "Rows on target", cell: rowsOnTarget },
  { title: "Geometric mean of ratios", cell: (section) => ratio(geometricMean(section)) },
  {
    title: "Target",
    text: true,
    cell(section) {
      const [mean, needed] = [geometricMean(section), section.meanTarget];
      return needed && mean ? verdict({ label: `${needed}×`, met: mean >= needed }) : "";
    },
  },
];

function faultList(lines: Line[]): string[] {
  const faults = lines.flatMap(({ row, faults }) =>
    Object.entries(faults).map(([name, fault]) => `- ${nameOf(row)}: ${name}: \`${fault.replaceAll("`", "'")}\``),
  );
  return faults.length > 0 ? [`### Not timed\n\n${[...new Set(faults)].join("\n")}`] : [];
}

export function describePlatforms({ hardware, js, native }: Results): string {
  const describe = (side: string, { target, versions, tile }: Platform) => {
    const software = Object.entries(versions).map(([name, version]) => `${name} ${version}`);
    const rates = Object.entries(tile).map(([dtype, rate]) => `${figure(rate)} GFLOP/s in ${dtype}`);
    const machine = `SIMD target ${target}. The bare GEMM tile runs at ${rates.join(" and ")}.`;
    return `- ${side}: ${machine}\n  ${software.join(", ")}.`;
  };
  return [`- Hardware: ${hardware}.`, js && describe("JavaScript", js), native && describe("Native", native)]
    .filter(Boolean)
    .join("\n");
}

/** The tables in full, and a short table that sums them up. */
export function report(
  rows: Row[],
  faces: readonly Interface[],
  results: Results,
): { tables: string; summary: string } {
  const sections = sectionsOf(rows, faces, results);
  const tables = sections.map(({ title, lines, columns }) => `### ${title}\n\n${tableOf(lines, ...columns)}`);
  return {
    tables: [...tables, ...faultList(sections.flatMap(({ lines }) => lines))].join("\n\n"),
    summary: table(SUMMARY, sections),
  };
}

/** The rows that move the fewest bytes per second, worst first. */
export function worstRows(rows: Row[], faces: readonly Interface[], results: Results): string {
  const groups = faces.map((face) => linesOf(rows.filter(hasLimit), face, results));
  const tables = groups.map((lines, i) => {
    const ranked = lines.filter(bytesPerSecond).sort((a, b) => bytesPerSecond(a) - bytesPerSecond(b));
    const median = figure(ranked.map(bytesPerSecond)[ranked.length >> 1] / 1e9, " GB/s");
    const worst = tableOf(ranked.slice(0, WORST_ROWS), "row", "ours", "bandwidth", "ofLimit");
    return `### The worst rows, ${TITLES[faces[i]]} (median ${median})\n\n${worst}`;
  });
  return [...tables, ...faultList(groups.flat())].join("\n\n");
}
