import type { OpenParams, Opened, Requests, WorkDone } from "../../protocol";

/** The daemon, as a tab's session sees it. */
export interface Connection {
  /** Starts the daemon if need be. Nothing else does, since a profile's id is one process's. */
  open(params: OpenParams, onProgress: (p: WorkDone) => void, signal: AbortSignal): Promise<Opened>;
  request<M extends keyof Requests>(
    method: M,
    params: Requests[M]["params"],
    signal?: AbortSignal,
  ): Promise<Requests[M]["result"]>;
  report: (error: unknown) => void;
}

/** The end of a process that nobody asked to end. */
export interface Crash {
  /** A sentence or two for the user. */
  reason: string;
  /** False once it has crashed too often. */
  restarts: boolean;
}

/** The daemon did not start, or stopped before it answered: the request is not at fault. */
export class NoDaemon extends Error {}
