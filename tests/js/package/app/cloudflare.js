import * as laneops from "laneops";
import { tour } from "./tour.js";

export default { fetch: async () => Response.json(await tour(laneops, 2)) };
