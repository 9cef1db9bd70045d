import * as laneops from "laneops";
import { tour } from "../../tour.js";

export async function GET(request) {
  return Response.json(await tour(laneops, Number(request.nextUrl.searchParams.get("threads"))));
}
