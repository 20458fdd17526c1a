import { expect, test } from "vitest";
import { titleOf } from "../../src/shared/inputs";
import {
  earlierRange,
  isQuery,
  parseQuery,
  queryText,
  withLabel,
} from "../../src/shared/pyroscope";

const CPU = "process_cpu:cpu:nanoseconds:cpu:nanoseconds";

test("a query survives being written and read, whatever its names hold", () => {
  const plain = {
    service: "a&b{c}?%+",
    type: CPU,
    matchers: [],
    from: "2026-01-31T09:00+01:00",
    to: "now",
  };
  const query = withLabel(withLabel(plain, "k8s.pod", 'x,"y"}?'), "env", "prod");
  expect(parseQuery(queryText(query))).toEqual(query);
  expect(withLabel(query, "k8s.pod", "z").matchers).toEqual(['env="prod"', '"k8s.pod"="z"']);
});

test("a host that is called pyroscope is no query", () => {
  expect(
    ["pyroscope:4040/debug/pprof/heap", "pyroscope:4040", "pyroscope:4xx"].map(isQuery),
  ).toEqual([false, false, true]);
});

test("an earlier range has the same length, and stays relative if it was", () => {
  expect(earlierRange({ from: "now-90m", to: "now" })).toEqual({ from: "now-3h", to: "now-90m" });
  expect(earlierRange({ from: "now-1h", to: "now" }, 1)).toEqual({
    from: "now-25h",
    to: "now-24h",
  });
  expect(earlierRange({ from: "2026-01-31T09:00+01:00", to: "2026-01-31T08:30Z" })).toEqual({
    from: "2026-01-31T07:30Z",
    to: "2026-01-31T08:00Z",
  });
});

test("a tab is named by its query, also after the download", () => {
  const query = `pyroscope:api{env="prod"}?type=${CPU}`;
  expect(titleOf({ sources: ["/kept"], queries: { sources: [query] } })).toBe(
    "api cpu prod, last 1h",
  );
  expect(titleOf({ sources: [query], base: [`${query}&to=now-1h`] })).toBe(
    "api cpu prod 2h to 1h ago ↔ last 1h",
  );
  const built = (ref: string) => [`pyroscope:api{service_git_ref="${ref}"}`];
  expect(titleOf({ sources: built("a".repeat(40)), base: built("v1") })).toBe("api v1 ↔ aaaaaaa");
});
