// State that VS Code keeps for a tab across a reload of the window. The names and the shapes of the
// values are part of the released interface: test/released/tabs.json has samples.
import { effect, type Signal, signal } from "@preact/signals";
import { vscodeApi } from "../requests/host";

const stored: Record<string, unknown> = { ...(vscodeApi.getState() as object | undefined) };

/** Returns the value stored under `name`, or undefined. The value is not validated. */
export function recall(name: string): unknown {
  return stored[name];
}

/** Stores the result of `read` under `name`, now and whenever a signal that it reads changes. */
export function remember(name: string, read: () => unknown): void {
  effect(() => {
    stored[name] = read();
    vscodeApi.setState(stored);
  });
}

/** Returns a signal that starts with the value stored under `name`, and stores each change. */
export function persistent<T>(name: string, initial: T): Signal<T> {
  const kept = signal((recall(name) as T | undefined) ?? initial);
  remember(name, () => kept.value);
  return kept;
}
