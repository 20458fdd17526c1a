import { computed, type Signal, signal } from "@preact/signals";

const MAX_STEPS = 200;

/** A reactive value with undo and redo. The oldest steps beyond `MAX_STEPS` are forgotten. */
export class History<T> {
  private readonly state: Signal<{ past: T[]; current: T; future: T[] }>;
  private lastGesture: string | undefined;

  readonly current = computed(() => this.state.value.current);
  readonly previous = computed(() => this.state.value.past.at(-1));
  readonly following = computed(() => this.state.value.future[0]);
  readonly canGoBack = computed(() => this.state.value.past.length > 0);
  readonly canGoForward = computed(() => this.state.value.future.length > 0);

  constructor(initial: T) {
    this.state = signal({ past: [], current: initial, future: [] });
  }

  /**
   * Makes `value` current and discards the steps that could be redone. Consecutive pushes with the
   * same `gesture`, such as the turns of a wheel, are merged into one step.
   */
  push(value: T, gesture?: string): void {
    const { past, current } = this.state.peek();
    const continues = gesture !== undefined && gesture === this.lastGesture;
    this.lastGesture = gesture;
    this.state.value = {
      past: continues ? past : [...past.slice(1 - MAX_STEPS), current],
      current: value,
      future: [],
    };
  }

  back(): void {
    const { past, current, future } = this.state.peek();
    if (past.length) this.go(past.slice(0, -1), past.at(-1) as T, [current, ...future]);
  }

  forward(): void {
    const { past, current, future } = this.state.peek();
    if (future.length) this.go([...past, current], future[0] as T, future.slice(1));
  }

  private go(past: T[], current: T, future: T[]): void {
    this.lastGesture = undefined;
    this.state.value = { past, current, future };
  }
}
