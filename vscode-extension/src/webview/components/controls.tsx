// Small controls in the style of VS Code, and helpers for keyboard events and focus.
import type { ComponentChildren } from "preact";

/** A decorative icon. `name` is the name of a codicon. */
export function Icon({ name }: { name: string }) {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

interface ButtonProps {
  icon?: string;
  /** The button's accessible name and tooltip. */
  label: string;
  /** The keyboard shortcut, which is added to the tooltip. */
  keys?: string;
  /** If defined, the button is a toggle in this state. */
  pressed?: boolean;
  disabled?: boolean;
  /** Content to show beside the icon. */
  children?: ComponentChildren;
  onClick: (event: MouseEvent) => void;
}

export function ToolButton({
  icon,
  label,
  keys,
  pressed,
  disabled,
  children,
  onClick,
}: ButtonProps) {
  return (
    <button
      class="tool"
      aria-label={label}
      title={keys ? `${label} (${keys})` : label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface SelectProps {
  label: string;
  value: string;
  /** Pairs of a value and the text that is shown for it. */
  choices: [string, string][];
  id?: string;
  onChange: (value: string) => void;
}

export function Select({ label, value, choices, id, onChange }: SelectProps) {
  return (
    <span class="select">
      <select
        id={id}
        aria-label={label}
        title={label}
        value={value}
        onChange={(event) => onChange(event.currentTarget.value)}
      >
        {choices.map(([choice, text]) => (
          <option value={choice}>{text}</option>
        ))}
      </select>
      <Icon name="chevron-down" />
    </span>
  );
}

/** Fills a panel that has nothing else to show. The children are its buttons. */
export function Notice(props: {
  icon: string;
  title: string;
  text?: string;
  children?: ComponentChildren;
}) {
  return (
    <div
      class="notice"
      role={props.icon === "error" ? "alert" : "status"}
      tabIndex={-1}
      data-primary
    >
      <Icon name={props.icon} />
      <h2>{props.title}</h2>
      {props.text && <p>{props.text}</p>}
      <div class="notice-actions">{props.children}</div>
    </div>
  );
}

/** Fills a panel whose request failed. */
export function Failed({ message }: { message: string }) {
  return <Notice icon="error" title="This panel cannot be shown" text={message} />;
}

/** Marks an event as handled, so that neither the browser nor VS Code acts on it. */
export function consume(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

/**
 * Gives the keyboard focus to the current panel's graph, table or notice, or to the panel itself
 * while it has none of these. That is the last element with the attribute `data-primary`.
 */
export function focusPanel(): void {
  [...document.querySelectorAll<HTMLElement>("[data-primary]")]
    .at(-1)
    ?.focus({ preventScroll: true });
}
