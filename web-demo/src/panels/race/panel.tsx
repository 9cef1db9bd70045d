import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { engine } from "../../engine/client.ts";
import { useCancelOnLeaving } from "../../engine/use-cancel-on-leaving.ts";
import { Figure } from "../../ui/figures.tsx";
import { showNumber, showTime } from "../../ui/format.ts";
import { Problem } from "../../ui/problem.tsx";
import type { Finish } from "./job.ts";
import { EVENT_NAMES } from "./names.ts";

const isOurs = ({ contestant }: Finish): boolean => contestant.startsWith("laneops");

function Finishes({ finishes }: { finishes: Finish[] }): VNode {
  const slowest = Math.max(...finishes.map(({ seconds }) => seconds));
  const bestRival = Math.min(...finishes.filter((finish) => !isOurs(finish)).map(({ seconds }) => seconds));
  return (
    <table class="finishes">
      <tbody>
        {finishes.map((finish) => (
          <tr key={finish.contestant} class={isOurs(finish) ? "ours" : ""}>
            <th scope="row">{finish.contestant}</th>
            <td class="track">
              <i style={{ width: `${(100 * finish.seconds) / slowest}%` }} />
            </td>
            <td>{showTime(finish.seconds)}</td>
            <td>{showNumber(bestRival / finish.seconds, 2)}×</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function RacePanel(): VNode {
  const [results, setResults] = useState<Finish[][]>([]);
  const [running, setRunning] = useState(true);
  const [problem, setProblem] = useState<string>();

  async function start(): Promise<void> {
    setResults([]);
    setProblem(undefined);
    setRunning(true);
    try {
      for (const name of EVENT_NAMES) {
        const finishes = await engine.run("race", name);
        setResults((earlier) => [...earlier, finishes]);
      }
    } catch (error) {
      setProblem((error as Error).message);
    }
    setRunning(false);
  }

  useEffect(() => void start(), []);
  useCancelOnLeaving(engine);

  return (
    <section class="card" aria-label="Result" aria-busy={running}>
      <div class="toolbar">
        <button type="button" class="primary" onClick={running ? () => engine.cancel() : start}>
          {running ? "Cancel" : "Race again"}
        </button>
        <p class="caption">
          Shorter is faster, and × is speed against the faster rival. A plain call copies arrays in and out; a plan
          keeps them in WebAssembly memory. Like a plan, a plain loop reuses its outputs.
        </p>
      </div>
      {problem && <Problem>{problem}</Problem>}
      <div class="events">
        {EVENT_NAMES.map((name, i) => (
          <Figure key={name} title={name} note={running && i === results.length && "measuring…"}>
            {results[i] && <Finishes finishes={results[i]} />}
          </Figure>
        ))}
      </div>
    </section>
  );
}
