import { useLayoutEffect, useRef } from "preact/hooks";
import type { FlameView } from "./flame-view";
import type { Gestures } from "./gestures";
import { Tooltip } from "./tooltip";

function Band({ view }: { view: FlameView }) {
  const band = view.band.value;
  if (!band) return null;
  const { x, y, width, height } = band;
  const style = { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
  return <div class="flame-band" style={style} />;
}

export function FlameGraph(props: { name: string; view: FlameView; gestures: Gestures }) {
  const { name, view, gestures } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const { direction } = view.style();

  useLayoutEffect(
    () =>
      canvas.current && scroller.current
        ? view.attach(canvas.current, scroller.current)
        : undefined,
    [view, direction],
  );

  return (
    <section class="flame" aria-label={name} aria-busy={view.moving.value}>
      <canvas ref={canvas} aria-hidden="true" />
      <div
        class={`flame-scroller ${direction}-direction`}
        ref={scroller}
        tabIndex={0}
        role="application"
        aria-label={`${name}. The arrow keys move between frames.`}
        data-primary
        onPointerDown={gestures.onPointerDown}
        onPointerMove={gestures.onPointerMove}
        onPointerUp={gestures.onPointerUp}
        onPointerLeave={gestures.onPointerLeave}
        onClick={gestures.onClick}
        onContextMenu={gestures.onContextMenu}
        onWheel={gestures.onWheel}
        onKeyDown={gestures.onKeyDown}
      >
        <div style={{ height: `${view.scrollScale.value.height}px` }} />
      </div>
      <Band view={view} />
      <Tooltip view={view} />
    </section>
  );
}

export function Legend({ view }: { view: FlameView }) {
  return (
    <ul class="legend" aria-label="Legend">
      {view.palette.value?.legend().map(({ label, color }) => (
        <li title={label}>
          <span class="swatch" style={{ background: color }} />
          <span class="ellipsis">{label}</span>
        </li>
      ))}
    </ul>
  );
}
