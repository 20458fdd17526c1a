import { randomUUID } from "node:crypto";
import { open, realpath, rename, rm, stat } from "node:fs/promises";
import path from "node:path";

/**
 * Writes all of `bytes`, or throws and leaves the file as it was. A symbolic link is followed, and
 * the file keeps its permissions.
 *
 * The package write-file-atomic does not fit: its signal handlers end the whole extension host when
 * a write exceeds the limit on file size.
 */
export async function replaceFile(file: string, bytes: Uint8Array): Promise<void> {
  const target = await realpath(file).catch(() => file);
  const old = await stat(target).catch(() => undefined);
  if (old && !old.isFile()) throw new Error("It is not a regular file.");
  const partial = path.join(path.dirname(target), partialName());
  try {
    const handle = await open(partial, "wx");
    try {
      if (old) await handle.chmod(old.mode);
      await handle.writeFile(bytes);
      // Some file systems report a full disk only when the data is flushed.
      await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(partial, target);
  } finally {
    await rm(partial, { force: true });
  }
}

/** Returns a unique name for a temporary file that is renamed once it is complete. */
export function partialName(): string {
  return `.emberline-${randomUUID()}.partial`;
}
