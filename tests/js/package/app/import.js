import * as laneops from "laneops";
import { tour } from "./tour.js";

console.log(JSON.stringify(await tour(laneops, Number(process.argv[2]))));
