import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

/** The folders of src/host. Each may import only from the folders that come before it. */
const HOST_FOLDERS = [
  "workbench",
  "processes",
  "daemon",
  "tabs",
  "source",
  "disassembly",
  "export",
  "agents",
  "symbols",
  "profile-editor",
  "record",
  "open",
  "pyroscope",
];

const hostOrder = HOST_FOLDERS.map((folder, index) => {
  const allowed = ["\\.\\.", ...HOST_FOLDERS.slice(0, index)].join("|");
  const pattern = {
    regex: `^\\.\\./(?!(${allowed})/)`,
    message: "See HOST_FOLDERS in eslint.config.mjs for the order of the folders.",
  };
  return {
    files: [`src/host/${folder}/**`],
    rules: {
      "no-restricted-imports": ["error", { patterns: [pattern, { group: ["**/webview/**"] }] }],
    },
  };
});

export default defineConfig(
  { ignores: ["dist", "bin", "sample", "src/protocol.ts"] },
  tseslint.configs.strictTypeChecked,
  {
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
    },
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  { files: ["**/*.mjs"], extends: [tseslint.configs.disableTypeChecked] },
  hostOrder,
  {
    files: ["src/host/**"],
    rules: { "@typescript-eslint/no-base-to-string": ["error", { checkUnknown: true }] },
  },
  {
    // The webview has neither Node nor the editor's API.
    files: ["src/webview/**", "src/shared/**"],
    rules: { "no-restricted-imports": ["error", { patterns: ["vscode", "node:*", "**/host/**"] }] },
  },
);
