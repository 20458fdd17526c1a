import { expect, test } from "vitest";
import { completeUrl, hasPassword } from "../../src/host/open/typed-url";
import { isUrl, titleOf } from "../../src/shared/inputs";

test.for([
  [":6060/debug/pprof/heap", "http://localhost:6060/debug/pprof/heap", "localhost:6060/heap"],
  [" box:6060/heap?gc=1 ", "http://box:6060/heap?gc=1", "box:6060/heap"],
  ["[::1]:6060/heap", "http://[::1]:6060/heap", "[::1]:6060/heap"],
  ["box/get?from=http://other", "http://box/get?from=http://other", "box/get"],
  ["http://:6060/heap", "http://:6060/heap", ":6060/heap"],
  ["https+insecure://box/heap", "https+insecure://box/heap", "box/heap"],
  ["HTTPS://me:secret@box/heap", "HTTPS://me:secret@box/heap", "box/heap"],
  ["me:secret@bad host", "http://me:secret@bad host", "bad host/"],
] as const)("%j is fetched as %s, in a tab named %s", ([typed, url, title]) => {
  expect(completeUrl(typed)).toBe(url);
  expect(isUrl(url)).toBe(true);
  expect(titleOf({ sources: [url] })).toBe(title);
  expect(hasPassword(url)).toBe(typed.includes("secret"));
});
