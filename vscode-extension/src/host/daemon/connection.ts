import type { OpenParams, Opened, PartialProfile, Requests, WorkDone } from "../../protocol";

export interface LoadListener {
  onProgress: (progress: WorkDone) => void;
  /** The daemon closes such a profile by itself. */
  onPartial: (partial: PartialProfile) => void;
}

/** The part of the daemon's client that a `Session` uses. Tests implement it without VS Code. */
export interface Connection {
  /**
   * Loads a profile, and starts the daemon first if it is not running. No other request starts the
   * daemon, because a profile's id is valid only in the process that loaded the profile.
   */
  open(params: OpenParams, listener: LoadListener, signal: AbortSignal): Promise<Opened>;
  /** Throws `NoDaemon` if the daemon is not running, or stops before it answers. */
  request<M extends keyof Requests>(
    method: M,
    params: Requests[M]["params"],
    signal?: AbortSignal,
  ): Promise<Requests[M]["result"]>;
  /** Logs an error of work that nobody waits for. A cancellation is ignored. */
  report: (error: unknown) => void;
}

/** Describes an unexpected end of the daemon. */
export interface Crash {
  /** Explains the crash to the user, in a sentence or two. */
  reason: string;
  /** Whether the daemon may be started again. It is false after too many crashes. */
  restarts: boolean;
}

/** The daemon did not start, or stopped before it answered. The request itself may be fine. */
export class NoDaemon extends Error {}
