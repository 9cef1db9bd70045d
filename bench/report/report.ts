// Results as Markdown.
import type { Choice } from "../options.ts";
import { type Family, INTERFACES, type Interface } from "../problems/row.ts";
import { type Column, duration, figure, MISSING, percent, ratio, table } from "./format.ts";
import { geometricMean, type Line, linesOf, VERDICTS } from "./lines.ts";
import { isPeer, type Platform, type Results, THREADED } from "./results.ts";

const TITLES: Record<Interface, string> = { call: "JS call", plan: "JS plan", c: "C" };
const WORST_ROWS = 6;

type Families = Family<Choice>[];

const COLUMNS: Column<Line>[] = [
  { title: "Row", text: true, cell: ({ name }) => name },
  { title: "laneops", cell: ({ ours }) => duration(ours) },
  { title: "Fastest peer", text: true, cell: ({ peer }) => peer ?? MISSING },
  { title: "Its time", cell: (line) => duration(line.ratio * line.ours) },
  { title: "Ratio", cell: (line) => ratio(line.ratio) },
  { title: "Threaded", cell: ({ seconds }) => duration(seconds[THREADED]) },
  { title: "Speed-up", cell: ({ speedUp }) => ratio(speedUp) },
  { title: "Of limit", cell: ({ ofLimit }) => percent(ofLimit) },
  { title: "GFLOP/s", cell: ({ gigaflops }) => figure(gigaflops) },
  { title: "Time ÷ native BLAS's", cell: ({ timeOverLapack }) => ratio(timeOverLapack) },
];

/** Without the columns that would be empty. */
function tableOf(lines: Line[], columns = COLUMNS): string {
  const filled = columns.filter(({ cell }) => lines.some((line) => cell(line) !== MISSING));
  return table(filled, lines);
}

interface Section {
  title: string;
  lines: Line[];
}

function sectionsOf(families: Families, results: Results): Section[] {
  const sections = families.flatMap(({ title, rows }) =>
    INTERFACES.map((face) => ({ title: `${title}, ${TITLES[face]}`, lines: linesOf(rows, face, results) })),
  );
  return sections.filter(({ lines }) => lines.length > 0);
}

const allLines = (families: Families, results: Results): Line[] =>
  sectionsOf(families, results).flatMap(({ lines }) => lines);
const byRatio = (a: Line, b: Line): number => a.ratio - b.ratio;

export function tables(families: Families, results: Results): string {
  return sectionsOf(families, results)
    .map(({ title, lines }) => `## ${title}\n\n${tableOf(lines)}`)
    .join("\n\n");
}

/** By ratio where there are peers, and else by the share of the limit. */
export function worstRows(families: Families, results: Results): string {
  const parts = sectionsOf(families, results).map(({ title, lines }) => {
    const compared = lines.filter(({ verdict }) => verdict);
    const ranked =
      compared.length > 0
        ? compared.sort(byRatio)
        : lines.filter(({ ours }) => ours).sort((a, b) => a.ofLimit - b.ofLimit);
    const median = percent(ranked.map(({ ofLimit }) => ofLimit).sort((a, b) => a - b)[ranked.length >> 1]);
    return `## ${title}: the worst of ${ranked.length} (median ${median} of limit)\n\n${ranked.length > 0 ? tableOf(ranked.slice(0, WORST_ROWS)) : ""}`;
  });
  return parts.join("\n\n");
}

export function everyPeer(families: Families, results: Results): string {
  const items = allLines(families, results).map(({ name, face, seconds }) => {
    const peers = Object.entries(seconds).filter(([peer]) => isPeer(peer));
    const times = peers.sort((a, b) => a[1] - b[1]).map(([peer, time]) => `${peer} ${duration(time)}`);
    return `- ${name} (${TITLES[face]}): ${times.join(", ")}`;
  });
  return items.join("\n");
}

export function faultList(families: Families, results: Results): string {
  const items = allLines(families, results).flatMap(({ name, faults }) =>
    Object.entries(faults).map(([contender, fault]) => `- ${name}: ${contender}: \`${fault.replaceAll("`", "'")}\``),
  );
  return items.length > 0 ? `## Not timed\n\n${[...new Set(items)].join("\n")}` : "";
}

export function summary(families: Families, results: Results): string {
  const columns: Column<Section>[] = [
    { title: "Rows", text: true, cell: ({ title }) => title },
    { title: "Geometric mean", cell: ({ lines }) => ratio(geometricMean(lines)) },
    ...VERDICTS.map((verdict) => ({
      title: verdict[0].toUpperCase() + verdict.slice(1),
      cell: ({ lines }: Section) => String(lines.filter((line) => line.verdict === verdict).length),
    })),
  ];
  const rows = families.flatMap((family) => family.rows);
  const totals = families.length > 1 ? sectionsOf([{ title: "All", interfaces: [], rows }], results) : [];
  const compared = [...sectionsOf(families, results), ...totals].filter(({ lines }) =>
    lines.some(({ verdict }) => verdict),
  );
  return compared.length > 0 ? table(columns, compared) : "";
}

/** One family, with JavaScript and C side by side. */
export function sideBySide({ rows }: Family<Choice>, results: Results): string {
  const side = (face: Interface, title: string): Column<Choice>[] => {
    const line = (choice: Choice): Line | undefined => linesOf([choice], face, results)[0];
    return [
      { title, cell: (choice) => duration(line(choice)?.ours) },
      { title: "Ratio", cell: (choice) => ratio(line(choice)?.ratio) },
      { title: "Fastest peer", text: true, cell: (choice) => line(choice)?.peer ?? MISSING },
    ];
  };
  return table(
    [{ title: "Job", text: true, cell: ({ row }) => row.name }, ...side("call", "JavaScript"), ...side("c", "C")],
    rows,
  );
}

export function losses(families: Families, results: Results): string {
  const lost = allLines(families, results).filter(({ verdict }) => verdict === "behind");
  const face: Column<Line> = { title: "Interface", text: true, cell: (line) => TITLES[line.face] };
  return lost.length > 0 ? tableOf(lost.sort(byRatio), COLUMNS.slice(0, 5).toSpliced(1, 0, face)) : "None.";
}

export function platforms({ hardware, js, native }: Results): string {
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
