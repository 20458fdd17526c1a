import type * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";
import { toFailure } from "../../shared/failure";
import type { DaemonProcess } from "./process";

const GREETING_SECONDS = 20;
const NOT_OURS = "It does not speak Emberline's protocol";

/** Only logs: the library's own notifications never name the cause, and the tabs do. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** Shakes hands with a new process. If that fails, ends the process and throws why. */
export async function connect(
  process: DaemonProcess,
  log: vscode.LogOutputChannel,
): Promise<LanguageClient> {
  const streams = () => {
    process.checkFirstOutput();
    return Promise.resolve({ reader: process.child.stdout, writer: process.child.stdin });
  };
  const client = new QuietClient("emberline", "Emberline", streams, {
    // The daemon is sent all files' text, and answers for hovers and lenses. The column is ours.
    documentSelector: [{ scheme: "file" }],
    initializationOptions: { inlayHints: false, serverCommands: false },
    outputChannel: log,
    revealOutputChannelOn: RevealOutputChannelOn.Never,
    initializationFailedHandler: () => false,
    errorHandler: {
      error: () => ({ action: ErrorAction.Continue, handled: true }),
      closed: () => {
        void process.expectEnd("It closed its output.");
        return {
          action: CloseAction.DoNotRestart,
          handled: true,
          message: "The connection ended.",
        };
      },
    },
  });
  const patience = setTimeout(
    () => process.kill(`${NOT_OURS}: it gave no answer in ${GREETING_SECONDS} seconds.`),
    GREETING_SECONDS * 1000,
  );
  try {
    await Promise.race([client.start(), process.ended]);
  } catch (error) {
    throw new Error(await process.expectEnd(`${NOT_OURS}: ${toFailure(error).message}`));
  } finally {
    clearTimeout(patience);
  }
  const name = client.initializeResult?.serverInfo?.name;
  if (client.isRunning()) {
    if (name === "emberline") return client;
    process.kill(`${NOT_OURS}: it is another language server${name ? `, ${name}` : ""}.`);
  }
  throw new Error(await process.ended);
}
