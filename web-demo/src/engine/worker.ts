import { expose } from "comlink";
import { encode } from "../files/encode.ts";
import { open } from "../files/open.ts";
import { evaluate } from "../panels/console/job.ts";
import { expand } from "../panels/expand/job.ts";
import { fit } from "../panels/fit/job.ts";
import { pool } from "../panels/pool/job.ts";
import { qr } from "../panels/qr/job.ts";
import { quantize } from "../panels/quantize/job.ts";
import { race } from "../panels/race/job.ts";
import { search } from "../panels/search/job.ts";
import { sqrtOfData, sqrtOfPlane, sqrtOfPoint } from "../panels/sqrt/job.ts";
import { svd } from "../panels/svd/job.ts";

const jobs = {
  quantize,
  search,
  svd,
  qr,
  fit,
  pool,
  expand,
  sqrtOfData,
  sqrtOfPlane,
  sqrtOfPoint,
  race,
  evaluate,
  open,
  encode,
};
export type Jobs = typeof jobs;

expose(jobs);
