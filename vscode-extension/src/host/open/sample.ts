import * as vscode from "vscode";
import { cp, utimes } from "node:fs/promises";
import path from "node:path";

/** Copies the sample profiles and their source code to a folder where the user may edit them. */
export async function copyOfSample(context: vscode.ExtensionContext) {
  const copy = path.join(context.globalStorageUri.fsPath, "go-search");
  await cp(context.asAbsolutePath("sample"), copy, { recursive: true });
  const profile = async (name: string) => {
    const [file, now] = [path.join(copy, name), new Date()];
    // The daemon warns of a source file that is newer than its profile.
    await utimes(file, now, now);
    return vscode.Uri.file(file);
  };
  return { before: await profile("before.cpu.pb.gz"), after: await profile("after.cpu.pb.gz") };
}
