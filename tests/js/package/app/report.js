import { tour } from "./tour.js";

/** Takes the tour on as many threads as the page's address asks for, and posts the outcome to the page's server. */
export async function report(laneops, pageAddress = location.href) {
  const threads = Number(new URL(pageAddress).searchParams.get("threads") ?? 1);
  const outcome = await tour(laneops, threads).catch((error) => ({ error: error.message }));
  await fetch("/report", { method: "POST", body: JSON.stringify(outcome) });
}
