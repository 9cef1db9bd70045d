import type { CompressedInput, Ops, Resident, Tensor } from "laneops";
import { plainOps } from "../../engine/instances.ts";
import { latestOnly } from "../../engine/memo.ts";
import { perform, type Shown } from "../../engine/perform.ts";
import { bestTime } from "../../engine/stopwatch.ts";
import type { Table } from "../../files/savable.ts";
import { INDEX_DTYPES, type Point, type Settings } from "../../state/settings.ts";
import type { Dataset } from "../../tensors/dataset.ts";
import type { Raster } from "../../tensors/raster.ts";
import { sample } from "../../tensors/samples.ts";
import { storedBytes } from "../../tensors/shape.ts";
import { type Collection, collectionOf, type Patch } from "./collection.ts";

type IndexDType = Settings["searchDtype"];

export interface Match {
  index: number;
  /** Whether float32 ranks it among the nearest too. */
  isRight: boolean;
  patch?: Patch;
}

export interface Outcome {
  dtype: IndexDType;
  bytes: number;
  seconds: number;
  /** The share of right matches, over many queries. */
  recall: number;
  matches: Match[];
}

export interface SearchView {
  shape: number[];
  picture?: Raster;
  query: { index: number; patch?: Patch };
  outcomes: Outcome[];
}

interface Inputs {
  chip: string;
  source: Dataset | undefined;
  point: Point;
  row: number;
  dtype: IndexDType;
}

interface Index extends Pick<Outcome, "dtype" | "bytes" | "recall"> {
  stored: Resident | (CompressedInput & Pick<Resident, "dispose">);
}

const MOST_MATCHES = 10;
const RECALL_QUERIES = 50;
const TIMING_BUDGET_MS = 20;
/** Exact scores that are this close are a tie, and either vector is a right answer. */
const TIE = 1e-6;

const queryAt = (ops: Ops, { vectors }: Collection, index: number): Tensor<"float32"> => ({
  ...ops.take(vectors, [index]),
  shape: [vectors.shape[1]],
});

/** The matches, and the query itself. */
const kOf = ({ vectors }: Collection): number => Math.min(MOST_MATCHES + 1, vectors.shape[0]);

/** What each of `indexes` finds for one vector of the collection, that vector aside. The first index is exact. */
function matchesOf(ops: Ops, collection: Collection, indexes: Index["stored"][], query: number): Match[][] {
  const [vector, k] = [queryAt(ops, collection, query), kOf(collection)];
  const scores = indexes.map((index) => ops.matmul(vector, index, { transposeB: true }) as Tensor<"float32">);
  const found = scores.map((all) => [...ops.topk(all, k).indices.data].filter((i) => i !== query).slice(0, k - 1));
  const exact = scores[0].data;
  const leastRight = exact[found[0][k - 2]] - TIE;
  return found.map((indices) => indices.map((index) => ({ index, isRight: exact[index] >= leastRight })));
}

function searchTime(ops: Ops, collection: Collection, index: Index["stored"]): number {
  const query = ops.upload(queryAt(ops, collection, 0));
  const score = ops.plan.matmul(query, index, { transposeB: true });
  const select = ops.plan.topk(score.out, kOf(collection));
  const seconds = bestTime(() => [score.run(), select.run()], TIMING_BUDGET_MS);
  for (const held of [select, score, query]) held.dispose();
  return seconds;
}

function build(ops: Ops, data: Dataset): { collection: Collection; indexes: Index[] } {
  const collection = collectionOf(ops, data);
  const { vectors } = collection;
  const forms = INDEX_DTYPES.map((dtype) => (dtype === "float32" ? vectors : ops.compress(vectors, { dtype })));
  const stored = forms.map((form) => ("codes" in form ? ops.upload(form) : ops.upload(form)));
  const queries = Math.min(RECALL_QUERIES, vectors.shape[0]);
  const trials = Array.from({ length: queries }, (_, i) =>
    matchesOf(ops, collection, stored, Math.floor(((i + 0.5) * vectors.shape[0]) / queries)),
  );
  const indexes = INDEX_DTYPES.map((dtype, i) => {
    const matches = trials.flatMap((trial) => trial[i]);
    return {
      dtype,
      stored: stored[i],
      bytes: storedBytes(forms[i]),
      recall: matches.filter(({ isRight }) => isRight).length / matches.length,
    };
  });
  return { collection, indexes };
}

const built = latestOnly<ReturnType<typeof build>>(({ indexes }) => {
  for (const { stored } of indexes) stored.dispose();
});

export async function search({ chip, source, point, row, dtype }: Inputs): Promise<Shown<SearchView>> {
  const ops = await plainOps();
  const data = source ?? sample("mosaic");
  const { collection, indexes } = built(data.id, () => build(ops, data));
  const { vectors, patches } = collection;
  const index = patches?.indexNear(point) ?? Math.min(row, vectors.shape[0] - 1);
  const { report, outputs } = await perform(chip, {
    operator: "matmul",
    inputs: { query: queryAt(ops, collection, index), vectors },
    codes: dtype === "float32" ? undefined : dtype,
    k: kOf(collection),
  });
  const found = matchesOf(
    ops,
    collection,
    indexes.map(({ stored }) => stored),
    index,
  );
  const outcomes = indexes.map(({ stored, ...figures }, i) => ({
    ...figures,
    seconds: searchTime(ops, collection, stored),
    matches: found[i].map((match) => ({ ...match, patch: patches?.at(match.index) })),
  }));
  const view = {
    shape: vectors.shape,
    picture: patches?.picture,
    query: { index, patch: patches?.at(index) },
    outcomes,
  };
  if (!outputs) return { report, view };
  const nearest: Table = {
    columns: [
      ["index", outputs.indices.data as Int32Array],
      ["score", outputs.values.data as Float32Array],
    ],
  };
  return { report, view, downloads: { [`${dtype}-nearest`]: nearest } };
}
