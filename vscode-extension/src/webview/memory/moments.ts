// Chooses the moment, or the range of time, whose memory the panels show.
import type { View } from "../../protocol";
import { changeView, opened } from "../state/state";

/** Shows what was held at a moment. In a series, that is the last snapshot until then. */
export function showMoment(moment: number): void {
  const snapshot = opened.peek()?.snapshots.findLast(({ time }) => time <= moment);
  // A view cannot hold 0.
  const heldAt = Math.max(snapshot?.time ?? moment, 1);
  changeView({ metric: opened.peek()?.heldMetric, heldAt, timeRange: undefined });
}

/** The change to a view after which its time range shows what was allocated and never freed. */
export function neverFreed(): View {
  const { metrics = [], heldMetric } = opened.peek() ?? {};
  const hasOwnMetric = metrics.some(({ name }) => name === "leaked_space");
  return { metric: hasOwnMetric ? "leaked_space" : heldMetric, heldAt: undefined };
}
