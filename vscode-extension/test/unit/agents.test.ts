import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import manifest from "../../package.json";
import { AGENTS } from "../../src/host/agents/agent-files";
import { lastingPath, refreshCopy } from "../../src/host/agents/lasting-copy";
import { type McpApi, registerMcpProvider } from "../../src/host/agents/mcp-provider";
import { scratchFolder } from "../support/scratch";
import { write } from "../support/write";

const SERVER = { command: 'C:\\a "b"\\emberline', args: ["mcp", "--workspace=/x"] };
const NOTHING = { dispose: () => undefined };

function withServer(label: string, text: string): string {
  return AGENTS.find((agent) => agent.label === label)?.withServer(text, SERVER) ?? "";
}

test("the server is offered only where VS Code has MCP", async () => {
  const register = (api: McpApi) =>
    registerMcpProvider(
      api,
      "1",
      () => SERVER,
      () => NOTHING,
      () => Promise.resolve({ PYROSCOPE_TOKEN: "t" }),
    );
  // Version 1.91 has `lm`, for language models.
  expect(register({ lm: {} })).toBeUndefined();
  const offered: Record<string, object[]> = {};
  let started: Promise<object> | undefined;
  register({
    McpStdioServerDefinition: Array,
    lm: {
      registerMcpServerDefinitionProvider(id, provider) {
        offered[id] = provider.provideMcpServerDefinitions();
        started = provider.resolveMcpServerDefinition({});
        return NOTHING;
      },
    },
  });
  const id = manifest.contributes.mcpServerDefinitionProviders[0]?.id ?? "";
  expect(offered).toEqual({ [id]: [["Emberline", SERVER.command, SERVER.args, {}, "1"]] });
  expect(await started).toEqual({ env: { PYROSCOPE_TOKEN: "t" } });
  expect(manifest.engines.vscode).toBe("^1.91.0");
});

test("an agent's JSON keeps all that it had", () => {
  expect(JSON.parse(withServer("Cursor", ""))).toEqual({ mcpServers: { emberline: SERVER } });
  const old = {
    mcpServers: { other: { url: "x" }, emberline: { command: "old", env: { A: "1" } } },
  };
  const [comment, ...rest] = withServer("Claude Code", `// Ours\r\n${JSON.stringify(old)}`).split(
    "\r\n",
  );
  expect(comment).toBe("// Ours");
  expect(JSON.parse(rest.join(""))).toEqual({
    mcpServers: { other: { url: "x" }, emberline: { ...SERVER, env: { A: "1" } } },
  });
  expect(() => withServer("Gemini CLI", '{"mcpServers": {')).toThrow("not valid JSON");
});

test("Codex gets one entry", () => {
  const once = withServer("Codex", 'model = "x"');
  expect(once).toMatch('model = "x"\n\n[mcp_servers.emberline]\ncommand = "C:\\\\a \\"b\\"');
  expect(withServer("Codex", once)).toBe(once);
  expect(() => withServer("Codex", "[mcp_servers.emberline]\n")).toThrow("another entry");
});

test("the copy of the daemon follows an update", async () => {
  const folder = scratchFolder();
  for (const version of ["1", "2", "2"]) {
    const program = write(path.join(folder, version, "emberline"), version);
    await refreshCopy(program, lastingPath(folder, program));
    expect(readFileSync(path.join(folder, "bin/emberline"), "utf8")).toBe(version);
  }
});
