// What has been released stays. Add to the files in test/released; change nothing in them.
import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { readLastRun } from "../../src/host/record/last-run";
import { keepRecordingsIn, listRecordings } from "../../src/host/record/recordings";
import { checkedTarget, runOfTarget } from "../../src/host/record/task-definition";
import recordings from "../released/recordings.json";
import { contributions } from "../support/contributions";
import { RELEASED } from "../support/paths";
import { scratchFolder } from "../support/scratch";
import { write } from "../support/write";

test("no contributed name, type or value has gone", () => {
  const released = readFileSync(path.join(RELEASED, "contributions.txt"), "utf8")
    .trim()
    .split("\n");
  const current = contributions();
  expect(released.filter((fact) => !current.includes(fact))).toEqual([]);
});

test("stored recordings are listed", async () => {
  const folder = scratchFolder();
  for (const file of recordings.files) write(path.join(folder, file), "");
  keepRecordingsIn(folder);
  expect((await listRecordings()).map((file) => path.basename(file))).toEqual([
    "BenchmarkMix 14.03.22.pb.gz",
    "mix.js 14.05.07.cpuprofile",
  ]);
});

test.for(recordings.tasks)("the task $label keeps its meaning", (task) => {
  expect({ ...checkedTarget(task), label: task.label, type: task.type }).toEqual(task);
  const { profiler, program, args, cwd, env, name } = task;
  const command = [program, ...args];
  expect(runOfTarget(task, scratchFolder())).toEqual({ profiler, command, cwd, env, name });
});

test("the last run that the first release stored can be repeated, and is the baseline", () => {
  const target = { profiler: "go", program: ".", args: ["-benchtime=9x"], cwd: "/w", name: "B" };
  expect(readLastRun({ target, file: "B 14.03.22.pb.gz" })).toEqual({
    run: { profiler: "go", command: ["go", "test", ".", "-benchtime=9x"], cwd: "/w", name: "B" },
    file: "B 14.03.22.pb.gz",
  });
});
