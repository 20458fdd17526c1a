// One profile of each kind that changes what the panels offer.
import path from "node:path";
import type { Inputs } from "../../src/shared/messages";
import { TESTDATA } from "../support/paths";
import { CPU, sample } from "./harness";

export const PROFILES = {
  comparison: { sources: [sample("after.cpu.pb.gz")], base: [CPU] },
  timed: { sources: [path.join(TESTDATA, "phases/phases.perf.txt")] },
  labelled: { sources: [CPU] },
  "C++": { sources: [path.join(TESTDATA, "cpp-perf/perf-srcline.txt.gz")] },
} satisfies Record<string, Inputs>;
