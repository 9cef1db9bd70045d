import * as laneops from "laneops";
import { report } from "./report.js";

report(laneops);
