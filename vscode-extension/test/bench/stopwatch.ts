import type { Page } from "playwright-core";

type Mark = (what: "start" | "paint", time: number) => void;

/**
 * Runs in each frame. Flame graphs draw their labels as canvas text, along with their boxes. VS Code's
 * own viewer is a table.
 */
function watch([event, canvas]: readonly [string, string]): void {
  const mark: Mark = (what, time) => (window as unknown as { mark: Mark }).mark(what, time);
  addEventListener(event, () => mark("start", Date.now()), true);
  // A webview replaces its document, so an observer of this one would see nothing.
  const table = setInterval(() => {
    if (!document.querySelector("[data-row-id]")) return;
    clearInterval(table);
    requestAnimationFrame(() => setTimeout(() => mark("paint", Date.now())));
  }, 4);
  if (window === top) clearInterval(table);
  const context = CanvasRenderingContext2D.prototype;
  const fillText = Reflect.get(context, "fillText");
  context.fillText = function (this: CanvasRenderingContext2D, ...args) {
    fillText.apply(this, args);
    if (!this.canvas.matches(canvas)) return;
    context.fillText = fillText;
    // A task runs only once the frame that is being drawn is complete.
    setTimeout(() => mark("paint", Date.now()));
  };
}

/** Reads the clock inside the page, so that the driver's delays count for neither viewer. */
export class Stopwatch {
  private started = NaN;
  private stop: ((outcome: number | Error) => void) | undefined;

  /** It runs from `event` to the first label on `canvas`, in pages that load from now on. */
  static async on(page: Page, event: string, canvas: string): Promise<Stopwatch> {
    const stopwatch = new Stopwatch();
    const mark: Mark = (what, time) => {
      if (what === "start") stopwatch.started = time;
      else stopwatch.stop?.((time - stopwatch.started) / 1000);
    };
    await page.exposeFunction("mark", mark);
    await page.addInitScript(watch, [event, canvas] as const);
    page.on("crash", () => stopwatch.stop?.(new Error("The page crashed.")));
    page.on("dialog", (dialog) => {
      stopwatch.stop?.(new Error(`It said: ${dialog.message()}`));
      void dialog.accept();
    });
    return stopwatch;
  }

  /** In seconds. */
  async time(act: () => Promise<unknown>, patience: number): Promise<number> {
    const stopped = new Promise<number | Error>((resolve) => (this.stop = resolve));
    const late = new Error(`Nothing was drawn in ${patience / 1000} s.`);
    const timer = setTimeout(() => this.stop?.(late), patience);
    const [outcome] = await Promise.all([stopped, act()]).finally(() => clearTimeout(timer));
    if (outcome instanceof Error) throw outcome;
    return outcome;
  }
}
