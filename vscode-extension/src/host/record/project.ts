// Facts about the project that a file belongs to.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";

/** The folder of `file`, and then each one above it. */
function foldersAbove(file: string): string[] {
  const folder = path.dirname(file);
  return folder === file ? [] : [folder, ...foldersAbove(folder)];
}

/** The nearest folder above `file` that holds one of `names`. */
export function folderHolding(file: string, ...names: string[]): string | undefined {
  return foldersAbove(file).find((folder) => names.some((n) => existsSync(path.join(folder, n))));
}

export interface Package {
  folder: string;
  scripts: Record<string, string>;
  /** The names of its dependencies of both kinds. */
  dependencies: string[];
}

/** A package.json that is missing or damaged has nothing in it. */
export function readPackage(folder: string): Package {
  try {
    const text = readFileSync(path.join(folder, "package.json"), "utf8").trimStart();
    const all = JSON.parse(text) as Record<string, Record<string, string> | undefined>;
    const dependencies = Object.keys({ ...all.dependencies, ...all.devDependencies });
    return { folder, scripts: { ...all.scripts }, dependencies };
  } catch {
    return { folder, scripts: {}, dependencies: [] };
  }
}

/** The packages that `file` is in, the innermost first. */
export function packagesAround(file: string): Package[] {
  return foldersAbove(file)
    .filter((folder) => existsSync(path.join(folder, "package.json")))
    .map(readPackage);
}

/** The program that runs a package's scripts, by its lock file. */
export function packageManagerOf({ folder }: Package): string {
  const locks = { "package-lock.json": "npm", "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn" };
  const top = folderHolding(path.join(folder, "package.json"), ...Object.keys(locks)) ?? folder;
  return Object.entries(locks).find(([lock]) => existsSync(path.join(top, lock)))?.[1] ?? "npm";
}
