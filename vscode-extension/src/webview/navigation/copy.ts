import { call, query } from "../requests/host";
import type { Target } from "../state/selection";
import { note, showError } from "../state/state";

/**
 * Copies `text` to the clipboard and says "Copied `what`." in the details bar, or shows the error.
 */
export function copy(what: string, text: string | Promise<string>): void {
  const run = async () => {
    await call("copy", { text: await text });
    note.value = { text: `Copied ${what}.` };
  };
  run().catch(showError);
}

/** Copies the summary of a box, of a function, or with an empty selection of the whole view. */
export function copyAsMarkdown({ view, selection }: Target): void {
  const summary = query("view/summary", { view, ...selection });
  copy(
    "the summary as Markdown",
    summary.then(({ markdown }) => markdown),
  );
}
