import { setImmediate } from "node:timers/promises";
import type { Connection, LoadListener } from "../../src/host/daemon/connection";
import { type EditorHandlers, Session } from "../../src/host/tabs/session";
import type { Opened } from "../../src/protocol";
import type { LoadStatus, Settings } from "../../src/shared/messages";

/** A session whose loads the test answers. */
export function loadingSession() {
  const loads: {
    resolve: (opened: Opened) => void;
    reject: (error: Error) => void;
    listener: LoadListener;
  }[] = [];
  const requests: string[] = [];
  const statuses: LoadStatus[] = [];
  const daemon: Connection = {
    open: (_, listener) =>
      new Promise((resolve, reject) => loads.push({ resolve, reject, listener })),
    request: (method) => new Promise(() => requests.push(method)),
    report: () => undefined,
  };
  const session = new Session(
    daemon,
    { sources: ["cpu.pb.gz"] },
    {
      post: (message) => message.type === "status" && statuses.push(message.status),
      settings: () => ({}) as Settings,
      changed: () => undefined,
      editor: {} as EditorHandlers,
    },
  );
  void session.load();
  const finish = (outcome: number | Error) => {
    if (outcome instanceof Error) loads.at(-1)?.reject(outcome);
    else loads.at(-1)?.resolve({ profile: outcome } as Opened);
    return setImmediate();
  };
  const crash = (restarts = true) => session.daemonCrashed({ reason: "Why.", restarts });
  return { session, loads, requests, finish, crash, statuses, status: () => statuses.at(-1) };
}
