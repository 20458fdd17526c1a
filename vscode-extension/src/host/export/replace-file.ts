import { randomUUID } from "node:crypto";
import { open, realpath, rename, rm, stat } from "node:fs/promises";
import path from "node:path";

/** Writes all of `bytes` or leaves the file as it was. A link stays a link, and a mode is kept. */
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
      // Some file systems find the disk full only now.
      await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(partial, target);
  } finally {
    await rm(partial, { force: true });
  }
}

/** For a file that is still being written. */
export function partialName(): string {
  return `.emberline-${randomUUID()}.partial`;
}
