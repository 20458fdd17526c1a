const MOST_RESTARTS = 3;
const WINDOW_MS = 3 * 60_000;

/** Allows a few restarts in a few minutes, so that a daemon that keeps crashing is left alone. */
export class RestartPolicy {
  private crashes: number[] = [];

  /** Counts a crash. After a refusal the count begins again, since only the user starts the next. */
  mayRestart(now: number): boolean {
    this.crashes = [...this.crashes.filter((time) => now - time < WINDOW_MS), now];
    if (this.crashes.length <= MOST_RESTARTS) return true;
    this.crashes = [];
    return false;
  }
}
