// Offers the agents' tools to VS Code's own chat. The API for that came with VS Code 1.101, and the
// extension also runs on older versions, so its types are declared here.

interface Registration {
  dispose(): unknown;
}

const PROVIDER_ID = "emberline.mcp";

/** The parts of the `vscode` module that an older version lacks. */
export interface McpApi {
  McpStdioServerDefinition?: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => object;
  lm?: {
    registerMcpServerDefinitionProvider?: (
      id: string,
      provider: {
        onDidChangeMcpServerDefinitions: (listener: () => void) => Registration;
        provideMcpServerDefinitions: () => object[];
        resolveMcpServerDefinition: (server: object) => Promise<object>;
      },
    ) => Registration;
  };
}

export interface ServerLaunch {
  command: string;
  args: string[];
}

/**
 * Does nothing in a VS Code that has no MCP. `launch` returns undefined if there is no daemon. VS Code
 * stores the definitions, so the `secretVariables` are added only when a server starts.
 */
export function registerMcpProvider(
  { McpStdioServerDefinition: Definition, lm }: McpApi,
  version: string,
  launch: () => ServerLaunch | undefined,
  changed: (listener: () => void) => Registration,
  secretVariables: () => Promise<Record<string, string>>,
): Registration | undefined {
  if (!Definition) return undefined;
  return lm?.registerMcpServerDefinitionProvider?.(PROVIDER_ID, {
    onDidChangeMcpServerDefinitions: changed,
    provideMcpServerDefinitions() {
      const server = launch();
      return server ? [new Definition("Emberline", server.command, server.args, {}, version)] : [];
    },
    resolveMcpServerDefinition: async (server) =>
      Object.assign(server, { env: await secretVariables() }),
  });
}
