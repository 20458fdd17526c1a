import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { loadingSession } from "./loading-session";

beforeEach(() => void vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] }));
afterEach(() => void vi.useRealTimers());

test("a burst of progress reports is shown once, as its last", () => {
  const { loads, statuses } = loadingSession();
  for (const percentage of [1, 2, 3]) loads[0]?.listener.onProgress({ kind: "report", percentage });
  vi.runAllTimers();
  expect(statuses.slice(1)).toEqual([{ kind: "loading", percentage: 3 }]);
});

test("progress that is still held back is dropped when the load ends", async () => {
  const { loads, statuses, finish } = loadingSession();
  loads[0]?.listener.onProgress({ kind: "report", percentage: 50 });
  await finish(1);
  vi.runAllTimers();
  expect(statuses.map(({ kind }) => kind)).toEqual(["loading", "open"]);
});
