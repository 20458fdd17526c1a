// Context menus and drop-down menus. At most one is open at a time.
import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { consume, Icon } from "./controls";
import type { Point } from "./events";

export type MenuEntry =
  | { label: string; keys?: string; checked?: boolean; disabled?: boolean; run: () => void }
  /** A separator line. A heading that is not empty is shown below the line. */
  | { heading: string };

const menu = signal<{ at: Point; entries: MenuEntry[]; opener: Element | null } | undefined>();

/** Opens a menu at a point of the window. Closing it returns the focus to where it was. */
export function openMenu(at: Point, entries: MenuEntry[]): void {
  menu.value = { at, entries, opener: document.activeElement };
}

/** Opens a menu under the button that was clicked. */
export function dropDown(event: MouseEvent, entries: MenuEntry[]): void {
  const { left, bottom } = (event.currentTarget as HTMLElement).getBoundingClientRect();
  openMenu({ x: left, y: bottom + 2 }, entries);
}

function close(): void {
  const opener = menu.peek()?.opener;
  menu.value = undefined;
  if (opener instanceof HTMLElement || opener instanceof SVGElement)
    opener.focus({ preventScroll: true });
}

addEventListener("blur", () => (menu.value = undefined));

/** Renders the open menu, if any. A page needs exactly one of these. */
export function Menu() {
  const element = useRef<HTMLDivElement>(null);
  const shown = menu.value;

  useLayoutEffect(() => {
    if (!shown || !element.current) return;
    const { offsetWidth, offsetHeight, style } = element.current;
    style.left = `${Math.max(Math.min(shown.at.x, innerWidth - offsetWidth - 4), 4)}px`;
    style.top = `${Math.max(Math.min(shown.at.y, innerHeight - offsetHeight - 4), 4)}px`;
    element.current.focus();
  }, [shown]);

  function onKeyDown(event: KeyboardEvent): void {
    event.stopPropagation();
    const items = [...(element.current?.querySelectorAll<HTMLElement>("button:enabled") ?? [])];
    const at = items.findIndex((item) => item === document.activeElement);
    const moves = { ArrowDown: at + 1, ArrowUp: Math.max(at, 0) - 1, Home: 0, End: -1 };
    if (event.key in moves) {
      items.at(moves[event.key as keyof typeof moves] % items.length)?.focus();
    } else if (event.key === "Escape" || event.key === "Tab") {
      close();
    } else {
      return;
    }
    event.preventDefault();
  }

  if (!shown) return null;
  return (
    <div
      class="backdrop"
      onContextMenu={consume}
      onPointerDown={(event) => {
        if (event.target !== event.currentTarget) return;
        event.preventDefault();
        close();
      }}
    >
      <div class="menu" role="menu" tabIndex={-1} ref={element} onKeyDown={onKeyDown}>
        {shown.entries.map((entry) =>
          "heading" in entry ? (
            <div class="menu-heading" role="presentation">
              {entry.heading}
            </div>
          ) : (
            <button
              role={entry.checked === undefined ? "menuitem" : "menuitemradio"}
              aria-checked={entry.checked}
              disabled={entry.disabled}
              onPointerMove={(event) => event.currentTarget.focus()}
              onClick={() => {
                close();
                entry.run();
              }}
            >
              {entry.checked && <Icon name="check" />}
              <span class="ellipsis">{entry.label}</span>
              <span class="menu-keys">{entry.keys}</span>
            </button>
          ),
        )}
      </div>
    </div>
  );
}
