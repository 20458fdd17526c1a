/**
 * Interprets a wheel event as a zoom or a horizontal pan, and consumes it. `factor` multiplies the
 * visible width, and `pixels` pans to the right. For a plain vertical scroll, it returns undefined
 * and leaves the event to the browser.
 */
export function readWheel(event: WheelEvent): { factor: number; pixels: number } | undefined {
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 20;
  // Browsers report a pinch as a wheel event with Ctrl. Its deltas are far smaller than a wheel's,
  // so the delta is clamped below to make both zoom at a usable rate.
  const zooms = event.ctrlKey || event.metaKey;
  if (!zooms && !event.shiftKey && Math.abs(event.deltaX) <= Math.abs(event.deltaY))
    return undefined;
  event.preventDefault();
  event.stopPropagation();
  const steps = Math.min(Math.max(event.deltaY * unit, -30), 30);
  return zooms
    ? { factor: Math.exp(steps / 100), pixels: 0 }
    : { factor: 1, pixels: (event.deltaX || event.deltaY) * unit };
}
