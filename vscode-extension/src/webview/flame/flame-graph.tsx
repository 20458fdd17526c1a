// The DOM of a flame graph and of its legend.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Gestures } from "./gestures";
import type { FlameRenderer } from "./renderer";
import { Tooltip } from "./tooltip";

function DragRect({ renderer }: { renderer: FlameRenderer }) {
  const dragRect = renderer.dragRect.value;
  if (!dragRect) return null;
  const { x, y, width, height } = dragRect;
  const style = { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
  return <div class="flame-band" style={style} />;
}

/**
 * A canvas the size of the viewport, under a transparent element that scrolls and receives the
 * input. `name` is the graph's accessible name.
 */
export function FlameGraph(props: { name: string; renderer: FlameRenderer; gestures: Gestures }) {
  const { name, renderer, gestures } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const { direction } = renderer.style();

  useLayoutEffect(
    () =>
      canvas.current && scroller.current
        ? renderer.attach(canvas.current, scroller.current)
        : undefined,
    [renderer, direction],
  );

  return (
    <section class="flame" aria-label={name} aria-busy={renderer.moving.value}>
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
        onBlur={gestures.onBlur}
        onContextMenu={gestures.onContextMenu}
        onWheel={gestures.onWheel}
        onKeyDown={gestures.onKeyDown}
      >
        <div style={{ height: `${renderer.scrollScale.value.height}px` }} />
      </div>
      <DragRect renderer={renderer} />
      <Tooltip renderer={renderer} />
    </section>
  );
}

export function Legend({ renderer }: { renderer: FlameRenderer }) {
  return (
    <ul class="legend" aria-label="Legend">
      {renderer.palette.value?.legend().map(({ label, color }) => (
        <li title={label}>
          <span class="swatch" style={{ background: color }} />
          <span class="ellipsis">{label}</span>
        </li>
      ))}
    </ul>
  );
}
