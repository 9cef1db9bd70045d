import { load } from "laneops";

export const bytes: Promise<Int8Array> = load().then((ops) => ops.cast([1], "int8").data);
