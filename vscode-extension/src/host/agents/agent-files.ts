// The files in which coding agents look for a project's MCP servers.
import { applyEdits, modify, parse, type ParseError } from "jsonc-parser";
import type { ServerLaunch } from "./mcp-provider";

export interface Agent {
  label: string;
  /** From the project's folder. */
  file: string;
  /** Returns the file's text with Emberline's entry, and all else as it was. Throws if it cannot. */
  withServer: (text: string, server: ServerLaunch) => string;
}

function inJson(text: string, server: ServerLaunch): string {
  const errors: ParseError[] = [];
  parse(text, errors, { allowEmptyContent: true, allowTrailingComma: true });
  if (errors.length) throw new Error("It is not valid JSON.");
  const formattingOptions = { insertSpaces: true, tabSize: 2, insertFinalNewline: true };
  // Field by field, so that what the user has added to the entry stays.
  return (["command", "args"] as const).reduce(
    (edited, field) =>
      applyEdits(
        edited,
        modify(edited, ["mcpServers", "emberline", field], server[field], { formattingOptions }),
      ),
    text,
  );
}

/** An entry that is there already is left to the user, since editing TOML safely needs a parser. */
function inToml(text: string, { command, args }: ServerLaunch): string {
  // JSON's strings and lists are valid TOML.
  const entry = `[mcp_servers.emberline]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\n`;
  if (text.replaceAll("\r", "").includes(entry)) return text;
  if (/^\s*(\[\s*mcp_servers\.)?["']?emberline\b/m.test(text)) {
    throw new Error("It has another entry for Emberline. Remove that first.");
  }
  return text.trim() ? `${text.trimEnd()}\n\n${entry}` : entry;
}

export const AGENTS: Agent[] = [
  { label: "Claude Code", file: ".mcp.json", withServer: inJson },
  { label: "Codex", file: ".codex/config.toml", withServer: inToml },
  { label: "Cursor", file: ".cursor/mcp.json", withServer: inJson },
  { label: "Gemini CLI", file: ".gemini/settings.json", withServer: inJson },
];
