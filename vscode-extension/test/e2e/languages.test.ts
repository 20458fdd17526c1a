import { describe, test } from "vitest";
import { openSamples, SourceEditor } from "./source-editor";
import { noVsCode } from "./workbench";

// All are in one workspace, and each was recorded in a folder that is not there.
const CASES = [
  ["python-pyspy", "pyspy.folded", "check_digit", "money.py", 7, "26.3%"],
  ["node-ts", "main-noinline.cpuprofile", "sumRange", "formula.ts", 15, "70.7%"],
  ["cpp-callgrind", "callgrind.out", "edit_distance", "distance.hpp", 20, "62.3%"],
  ["java-jfr", "recording.jfr", "depth", "Book.java", 34, "56.4%"],
  ["julia", "profile.jlprof", "summarize", "simulate.jl", 17, "23.5%"],
] as const;

describe.skipIf(noVsCode)("a click reaches the hottest line", () => {
  test.for(CASES)("in %s", async ([, file, frame, source, line, cost]) => {
    const workbench = await openSamples();
    const profile = await workbench.openProfile(file);
    const box = (await profile.boxes()).find(({ name }) => name.includes(frame));
    await profile.click(box?.name ?? frame);
    const editor = new SourceEditor(workbench, source);
    await editor.expectCursor(line);
    await editor.expectCosts({ [line]: cost });
    await workbench.screenshot(`column-${source}`);
  });
});
