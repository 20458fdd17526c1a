import { readdirSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import type { CodeServer } from "./code-server";

interface Process {
  pid: number;
  parent: number;
  command: string;
}

/** The live processes that came from this server, orphans too: they alone have its HOME. */
export function processesOf({ home }: CodeServer): Process[] {
  return readdirSync("/proc").flatMap((pid) => {
    const read = (name: string) => readFileSync(`/proc/${pid}/${name}`, "utf8");
    try {
      if (!Number(pid) || !read("environ").split("\0").includes(`HOME=${home}`)) return [];
      const parent = Number(/^PPid:\s*(\d+)/m.exec(read("status"))?.[1]);
      return { pid: Number(pid), parent, command: read("cmdline").replaceAll("\0", " ").trim() };
    } catch {
      // It has ended, or is another user's.
      return [];
    }
  });
}

/** Waits until there is exactly one daemon. Its parent is the extension host. */
export async function daemonOf(server: CodeServer): Promise<Process> {
  let daemons: Process[] = [];
  const find = () =>
    (daemons = processesOf(server).filter((p) => /^\S*\/emberline serve$/.test(p.command)));
  const parents = () => find().map(({ parent }) => parent);
  await expect.poll(parents, { message: "the parents of the daemons" }).toHaveLength(1);
  return daemons[0] as Process;
}
