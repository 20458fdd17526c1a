const MAX_RESTARTS = 3;
const WINDOW_MS = 3 * 60_000;

/** Limits automatic restarts, so that a daemon that keeps crashing is not started for ever. */
export class RestartPolicy {
  private crashes: number[] = [];

  /**
   * Records a crash at `now`, in milliseconds, and returns whether to restart. A refusal resets the
   * count, because only the user can start the daemon after that.
   */
  mayRestart(now: number): boolean {
    this.crashes = [...this.crashes.filter((time) => now - time < WINDOW_MS), now];
    if (this.crashes.length <= MAX_RESTARTS) return true;
    this.crashes = [];
    return false;
  }
}
