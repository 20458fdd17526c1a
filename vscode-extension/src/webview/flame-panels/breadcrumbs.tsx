import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../components/controls";
import { dropDown } from "../components/menu";
import { placeName } from "../format/names";
import { flame, zoomedSpan, zoomPath, zoomToBox } from "../zoom/zoom";

const MAX_CRUMBS = 4;

/**
 * The call path that the flame graph is zoomed to. The callers before the last few are in a menu.
 */
export function Breadcrumbs() {
  const element = useRef<HTMLElement>(null);
  const boxes = zoomPath.value;
  const hidden = boxes.slice(0, -MAX_CRUMBS);
  const frames =
    flame.renderer.layouts.value?.detail?.flame.frames ??
    flame.renderer.layouts.value?.overview.flame.frames;
  const span = zoomedSpan.value;
  const isPart = span && span.width < (boxes.at(-1) ?? flame.renderer.whole).width * (1 - 1e-9);
  // The end of the path stays in sight, after each change of the path and of the room for it.
  useLayoutEffect(() => {
    const resizing = new ResizeObserver(([nav]) => nav?.target.scrollTo(nav.target.scrollWidth, 0));
    if (element.current) resizing.observe(element.current);
    return () => resizing.disconnect();
  });
  return (
    <nav class="crumbs" aria-label="Zoom" ref={element}>
      <button title="Reset the zoom (Esc)" onClick={() => zoomToBox()}>
        All
      </button>
      {hidden.length > 0 && (
        <>
          <Icon name="chevron-right" />
          <button
            aria-label="More callers"
            onClick={(event) =>
              dropDown(
                event,
                hidden
                  .slice(-200)
                  .map((box) => ({ label: placeName(box), run: () => zoomToBox(box) })),
              )
            }
          >
            …
          </button>
        </>
      )}
      {boxes.slice(-MAX_CRUMBS).map((box) => (
        <>
          <Icon name="chevron-right" />
          <button class="ellipsis" title={placeName(box)} onClick={() => zoomToBox(box)}>
            {placeName({
              ...box,
              name: frames?.find(({ key }) => key === box.key)?.shortNames.at(-1) ?? box.name,
            })}
          </button>
        </>
      ))}
      {isPart && <span class="muted">(part of it)</span>}
    </nav>
  );
}
