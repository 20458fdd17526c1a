import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import type { ServerLaunch } from "../../src/host/agents/mcp-provider";
import { write } from "../support/write";
import { openSamples } from "./source-editor";
import { noVsCode } from "./workbench";

describe.skipIf(noVsCode)("a coding agent", () => {
  test("gets a set-up that outlasts the extension's folder, and that works", async () => {
    const workbench = await openSamples();
    const file = write(
      path.join(workbench.folder, ".mcp.json"),
      '\ufeff{"mcpServers":{"other":{}}}',
    );
    onTestFinished(() => rmSync(file));
    await workbench.command("Emberline: Set Up a Coding Agent…");
    await workbench.pick("Claude Code");
    await workbench.editor(".mcp.json").waitFor();
    await workbench.screenshot("agent-set-up");
    await workbench.command("Notifications: Clear All Notifications");
    const { mcpServers } = JSON.parse(readFileSync(file, "utf8")) as {
      mcpServers: { emberline: ServerLaunch };
    };
    expect(Object.keys(mcpServers)).toEqual(["other", "emberline"]);
    const { command, args } = mcpServers.emberline;
    expect(command).toMatch(/globalStorage\/emberline\.emberline\/bin\/emberline$/);
    expect(args).toContain(`--workspace=${workbench.folder}`);
    const input = JSON.stringify({ jsonrpc: "2.0", id: 0, method: "tools/list" });
    expect(execFileSync(command, args, { input, encoding: "utf8" })).toMatch('"name":"summary"');
  });
});
