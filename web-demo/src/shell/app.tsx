import type { FunctionComponent, VNode } from "preact";
import { ConsolePanel } from "../panels/console/panel.tsx";
import { ExpandPanel } from "../panels/expand/panel.tsx";
import { FitPanel } from "../panels/fit/panel.tsx";
import { PoolPanel } from "../panels/pool/panel.tsx";
import { QrPanel } from "../panels/qr/panel.tsx";
import { QuantizePanel } from "../panels/quantize/panel.tsx";
import { RacePanel } from "../panels/race/panel.tsx";
import { SearchPanel } from "../panels/search/panel.tsx";
import { SqrtPanel } from "../panels/sqrt/panel.tsx";
import { SvdPanel } from "../panels/svd/panel.tsx";
import { dismissIgnored, ignoredSettings, linkTo } from "../state/link.ts";
import { openedFile, ownData } from "../state/own-data.ts";
import { bind, CHIPS, PANELS, type Settings, settings, takesData, update } from "../state/settings.ts";
import { Select } from "../ui/controls.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { Problem } from "../ui/problem.tsx";
import { DataBar } from "./data-bar.tsx";
import { FileCard } from "./file-card.tsx";
import logo from "./logo.svg";

interface Page {
  tab: string;
  title: string;
  lead: string;
  /** What can be done with the sample, and not with the visitor's own data. */
  hint?: string;
  Panel: FunctionComponent;
}

const PAGES: Record<Settings["panel"], Page> = {
  quantize: {
    tab: "Quantize",
    title: "Fewer bits for each number",
    lead: "Eight ways to store a number in 8 bits or fewer, and what each one loses.",
    Panel: QuantizePanel,
  },
  search: {
    tab: "Search",
    title: "Nearest neighbours, on the codes",
    lead: "One matmul scores every vector without restoring it, and topk picks the best.",
    Panel: SearchPanel,
  },
  svd: {
    tab: "SVD",
    title: "A picture from a few directions",
    lead: "The largest singular values give the closest matrix of each rank.",
    Panel: SvdPanel,
  },
  qr: {
    tab: "QR",
    title: "A = QR",
    lead: "Orthonormal columns times a triangle.",
    hint: "Edit the matrix, or slide up to a million entries.",
    Panel: QrPanel,
  },
  fit: {
    tab: "Curve fit",
    title: "The closest curve",
    lead: "Least squares by QR.",
    hint: "Drag a point, or focus it and use the arrow keys.",
    Panel: FitPanel,
  },
  pool: {
    tab: "Pool",
    title: "One number per channel",
    lead: "Global average pooling takes each channel to its mean.",
    Panel: PoolPanel,
  },
  expand: {
    tab: "Expand",
    title: "Broadcasting, drawn out",
    lead: "Shapes line up at the right. An axis of length 1 repeats, and −1 keeps an axis as it is.",
    Panel: ExpandPanel,
  },
  sqrt: {
    tab: "Sqrt",
    title: "The root of every number",
    lead: "The principal square root halves each angle.",
    hint: "That tears the plane along the negative axis.",
    Panel: SqrtPanel,
  },
  race: {
    tab: "Race",
    title: "Measured here, now",
    lead: "The same work in this browser, on one thread. Every answer is checked before it is timed.",
    Panel: RacePanel,
  },
  console: {
    tab: "Console",
    title: "Your own JavaScript",
    lead: "It runs as a module in a worker, so even an endless loop can be stopped.",
    Panel: ConsolePanel,
  },
};

export function App(): VNode {
  const { panel } = settings.value;
  const { title, lead, hint, Panel } = PAGES[panel];
  const ignored = ignoredSettings.value;
  const opened = takesData(panel) ? openedFile.value : undefined;
  return (
    <>
      <header>
        <div class="brand">
          <img src={logo} alt="" width="30" height="30" />
          <strong>laneops</strong>
          <span>SIMD tensor operators, live in your browser</span>
        </div>
        <Select label="Chip" options={CHIPS} {...bind("chip")} />
        <CopyButton
          label={ownData.value ? "Copy link (without data)" : "Copy link"}
          text={() => linkTo(settings.value)}
        />
        <nav aria-label="Panels">
          {PANELS.map((name) => (
            <button
              key={name}
              type="button"
              aria-current={name === panel && "page"}
              onClick={() => update({ panel: name })}
            >
              {PAGES[name].tab}
            </button>
          ))}
        </nav>
      </header>
      <main>
        {ignored.length > 0 && (
          <Problem onDismiss={dismissIgnored}>
            The link has no usable value for {ignored.join(", ")}, so the default applies.
          </Problem>
        )}
        <div class="intro">
          <hgroup>
            <h1>{title}</h1>
            <p>
              {lead} {!opened && hint}
            </p>
          </hgroup>
          {takesData(panel) && <DataBar />}
        </div>
        {opened && <FileCard opened={opened} />}
        {/* No result stays on screen that could be taken for that of another file. */}
        {!opened?.doubt && <Panel key={opened?.data?.id} />}
      </main>
      <footer>Everything is computed on this device. laneops is independent of Huawei.</footer>
    </>
  );
}
