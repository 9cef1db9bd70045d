import * as laneops from "laneops";
import { report } from "./report.js";

self.onmessage = ({ data: pageAddress }) => report(laneops, pageAddress);
