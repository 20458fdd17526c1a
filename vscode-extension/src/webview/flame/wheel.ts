/**
 * By what `factor` a turn of the wheel widens what is in sight, and by how many `pixels` it pans.
 * It consumes the event, unless that is a plain scroll.
 */
export function readWheel(event: WheelEvent): { factor: number; pixels: number } | undefined {
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 20;
  // A pinch arrives as a wheel with Ctrl, in steps far smaller than a wheel's.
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
