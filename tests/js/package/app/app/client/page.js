"use client";
import * as laneops from "laneops";
import { useEffect } from "react";
import { report } from "../../report.js";

export default function Page() {
  useEffect(() => void report(laneops), []);
}
