import * as vscode from "vscode";
import { cp, utimes } from "node:fs/promises";
import path from "node:path";

/** A fresh copy of the bundled profiles, beside their source, which the user is free to edit. */
export async function copyOfSample(context: vscode.ExtensionContext) {
  const copy = path.join(context.globalStorageUri.fsPath, "go-search");
  await cp(context.asAbsolutePath("sample"), copy, { recursive: true });
  const profile = async (name: string) => {
    const [file, now] = [path.join(copy, name), new Date()];
    // A source that is newer than its profile is warned about.
    await utimes(file, now, now);
    return vscode.Uri.file(file);
  };
  return { before: await profile("before.cpu.pb.gz"), after: await profile("after.cpu.pb.gz") };
}
