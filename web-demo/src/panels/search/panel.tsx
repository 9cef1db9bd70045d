import type { VNode } from "preact";
import { useJob } from "../../engine/use-job.ts";
import { ownData } from "../../state/own-data.ts";
import { bind, settings, update } from "../../state/settings.ts";
import type { Raster } from "../../tensors/raster.ts";
import { ChoiceCard, Score } from "../../ui/choice-card.tsx";
import { NumberField } from "../../ui/controls.tsx";
import { Figure, Pixels, widestFor } from "../../ui/figures.tsx";
import { showBytes, showPercent, showTime } from "../../ui/format.ts";
import { Handle, pointUnder, position } from "../../ui/handle.tsx";
import { Workbench } from "../../ui/workbench.tsx";
import type { Match, Outcome, SearchView } from "./job.ts";

function Picture({ picture, matches }: { picture: Raster; matches: Match[] }): VNode {
  return (
    <Figure title="Picture" note="click a patch; the squares are its matches">
      <div
        class="searched"
        style={{ maxWidth: widestFor(picture.image) }}
        onPointerDown={(event) => update({ searchPoint: pointUnder(event, event.currentTarget, 1) })}
      >
        <Pixels raster={picture} label="The picture that is searched" />
        {matches.map(
          ({ index, isRight, patch }) =>
            patch && <i key={index} class={isRight ? "" : "wrong"} style={position(patch.centre, 1)} />,
        )}
        <Handle
          label="Query"
          point={settings.value.searchPoint}
          radius={1}
          onMove={(searchPoint) => update({ searchPoint })}
        />
      </div>
    </Figure>
  );
}

function OutcomeCard({ outcome, all }: { outcome: Outcome; all: Outcome[] }): VNode {
  const { dtype, bytes, seconds, recall, matches } = outcome;
  const most = (figure: "bytes" | "seconds"): number => Math.max(...all.map((other) => other[figure]));
  return (
    <ChoiceCard
      dtype={dtype}
      isChosen={dtype === settings.value.searchDtype}
      onChoose={() => update({ searchDtype: dtype })}
    >
      <span class="matches">
        {matches.map(({ index, isRight, patch }) => (
          <span key={index} class={isRight ? "" : "wrong"}>
            {patch ? <Pixels raster={patch.raster} label={`Patch ${index}`} /> : index}
          </span>
        ))}
      </span>
      <small>
        {matches.filter(({ isRight }) => isRight).length} of these {matches.length} are right
      </small>
      <Score label="Recall" text={showPercent(recall)} share={recall} />
      <Score label="Bytes" text={showBytes(bytes)} share={bytes / most("bytes")} />
      <Score label="Time" text={showTime(seconds)} share={seconds / most("seconds")} />
    </ChoiceCard>
  );
}

function Query({ view: { shape, query } }: { view: SearchView }): VNode {
  const noun = query.patch ? "patch" : "row";
  return (
    <p class="caption query">
      {query.patch && <Pixels raster={query.patch.raster} label="The query" />}
      <span>
        <strong>
          The nearest to {noun} {query.index} among {shape[0].toLocaleString("en")}
        </strong>
        , by the cosine of their {shape[1]} values. A match that float32 does not find has a red frame. Recall is the
        share of right matches over queries from all over the data.
      </span>
    </p>
  );
}

export function SearchPanel(): VNode {
  const { chip, searchPoint: point, searchRow: row, searchDtype: dtype } = settings.value;
  const job = useJob("search", { chip, source: ownData.value, point, row, dtype });
  const view = job.result?.view;
  const controls = (
    <>
      {ownData.value?.isPicture === false && <NumberField label="Query row, from 0" {...bind("searchRow")} />}
      {view && <Query view={view} />}
    </>
  );
  return (
    <Workbench job={job} controls={controls} sample="mosaic">
      {view && (
        <div class="search">
          {view.picture && (
            <Picture
              picture={view.picture}
              matches={view.outcomes.find((outcome) => outcome.dtype === dtype)?.matches ?? []}
            />
          )}
          <div class="formats" role="radiogroup" aria-label="Format">
            {view.outcomes.map((outcome) => (
              <OutcomeCard key={outcome.dtype} outcome={outcome} all={view.outcomes} />
            ))}
          </div>
        </div>
      )}
    </Workbench>
  );
}
