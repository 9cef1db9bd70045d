import * as laneops from "laneops/inline";
import { tour } from "./tour.js";

/** The test reads it from outside. */
self.outcome = tour(laneops, 2).catch((error) => ({ error: error.message }));
