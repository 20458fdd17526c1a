import { describe, expect, test } from "vitest";
import { NoDaemon } from "../../src/host/daemon/connection";
import { RestartPolicy } from "../../src/host/daemon/restart-policy";
import { loadingSession } from "./loading-session";

test.for([
  ["the fourth crash in three minutes is the last", [0, 10, 20, 179], "+++-"],
  ["older crashes are forgotten", [0, 10, 20, 180, 181], "++++-"],
  ["rare crashes never add up", [0, 100, 200, 300, 400, 500], "++++++"],
  ["a start by the user gets a new allowance", [0, 1, 2, 3, 4, 5, 6, 7], "+++-+++-"],
] as const)("%s", ([, seconds, expected]) => {
  const policy = new RestartPolicy();
  expect(seconds.map((at) => (policy.mayRestart(at * 1000) ? "+" : "-")).join("")).toBe(expected);
});

describe("after a crash, a tab", () => {
  test("loads again, and does not close an id that may now be another tab's", async () => {
    const { session, requests, finish, crash } = loadingSession();
    await finish(2);
    crash();
    await finish(1);
    expect([session.opened?.profile, requests]).toEqual([1, []]);
  });

  test("gives up a profile that twice brought the daemon down, and stays out of the restart", () => {
    const { session, loads, crash, status } = loadingSession();
    crash();
    crash();
    session.daemonStarted();
    expect(status()).toEqual({
      kind: "failed",
      message: "The daemon stopped each time that it loaded this profile. Why.",
    });
    expect(loads).toHaveLength(2);
  });

  test("forgets a fatal load once the profile has opened", async () => {
    const { finish, crash, status } = loadingSession();
    crash();
    await finish(1);
    crash();
    crash();
    expect(status()?.kind).toBe("loading");
  });

  test("waits where there is no daemon, and comes back with the next", async () => {
    const { session, loads, finish, crash, status } = loadingSession();
    await finish(1);
    crash(false);
    expect([status()?.kind, loads.length]).toEqual(["noDaemon", 1]);
    session.daemonStarted();
    await finish(new NoDaemon("Gone."));
    expect(status()).toEqual({ kind: "noDaemon", message: "Gone." });
    session.daemonStarted();
    await finish(1);
    expect(status()?.kind).toBe("open");
  });

  test("leaves alone a load that the user cancelled", () => {
    const { session, loads, crash } = loadingSession();
    session.receive({ type: "call", id: 1, name: "cancelLoad", params: {} });
    crash();
    session.daemonStarted();
    expect(loads).toHaveLength(1);
  });
});
