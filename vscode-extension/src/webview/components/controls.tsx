import type { ComponentChildren } from "preact";

export function Icon({ name }: { name: string }) {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

interface ButtonProps {
  icon?: string;
  /** Its accessible name and tooltip. */
  label: string;
  keys?: string;
  /** Makes it a toggle. */
  pressed?: boolean;
  disabled?: boolean;
  /** Shown beside the icon. */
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
  /** The text for each value. */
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
    <div class="notice" role={props.icon === "error" ? "alert" : "status"}>
      <Icon name={props.icon} />
      <h2>{props.title}</h2>
      {props.text && <p>{props.text}</p>}
      <div class="notice-actions">{props.children}</div>
    </div>
  );
}

export function Failed({ message }: { message: string }) {
  return <Notice icon="error" title="This could not be computed" text={message} />;
}

/** Keeps a key from both the browser and the workbench. */
export function consume(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

/** Gives the keys back to the graph or table of the panel. */
export function focusPanel(): void {
  [...document.querySelectorAll<HTMLElement>("[data-primary]")]
    .at(-1)
    ?.focus({ preventScroll: true });
}
