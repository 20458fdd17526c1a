import * as vscode from "vscode";
import { cp } from "node:fs/promises";
import path from "node:path";

/** Copies the sample profiles and their source code to a folder where the user may edit them. */
export async function copyOfSample(context: vscode.ExtensionContext) {
  const copy = path.join(context.globalStorageUri.fsPath, "go-search");
  await cp(context.asAbsolutePath("sample"), copy, { recursive: true });
  const profile = (name: string) => vscode.Uri.file(path.join(copy, name));
  return { before: profile("before.cpu.pb.gz"), after: profile("after.cpu.pb.gz") };
}
