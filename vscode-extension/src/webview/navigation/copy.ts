import { call } from "../requests/host";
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
