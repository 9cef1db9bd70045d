import { load } from "laneops";
import defineTests from "./jest-tests.cjs";

defineTests(load, true);
