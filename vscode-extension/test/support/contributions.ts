import manifest from "../../package.json";

interface Schema {
  type?: string;
  enum?: string[];
  required?: string[];
  items?: Schema;
  properties?: Record<string, Schema | undefined>;
}

function factsOf(name: string, schema: Schema): string[] {
  return [
    `${name}: ${schema.type ?? "object"}`,
    ...(schema.enum ?? []).map((value) => `${name} = ${value}`),
    // A field that becomes required breaks what was written without it.
    ...(schema.properties ? [`${name} requires ${(schema.required ?? []).join(", ")}`] : []),
    ...(schema.items ? factsOf(`${name}[]`, schema.items) : []),
    ...Object.entries(schema.properties ?? {}).flatMap(([field, its = {}]) =>
      factsOf(`${name}.${field}`, its),
    ),
  ];
}

/** Each name that a user's settings, key bindings, tasks, themes or restored tabs can hold. */
export function contributions(): string[] {
  const { contributes: all, publisher, name, activationEvents } = manifest;
  return [
    `extension ${publisher}.${name}`,
    ...all.commands.map(({ command }) => `command ${command}`),
    ...Object.entries(all.configuration.properties).flatMap(([key, schema]) =>
      factsOf(`setting ${key}`, schema),
    ),
    ...all.taskDefinitions.flatMap(({ type, ...schema }) => factsOf(`task ${type}`, schema)),
    ...all.customEditors.flatMap(({ viewType, selector }) =>
      selector.map(({ filenamePattern }) => `editor ${viewType} opens ${filenamePattern}`),
    ),
    ...activationEvents.flatMap((event) => /^onWebviewPanel:.*/.exec(event)?.[0] ?? []),
    ...all.walkthroughs.flatMap(({ id, steps }) => steps.map((s) => `walkthrough ${id}#${s.id}`)),
    ...all.colors.map(({ id }) => `color ${id}`),
    ...all.submenus.map(({ id }) => `submenu ${id}`),
    ...all.languages.map(({ id }) => `language ${id}`),
    ...all.grammars.map(({ scopeName }) => `grammar ${scopeName}`),
    ...new Set(
      JSON.stringify(all.menus)
        .match(/(?<="when":")emberline\.\w+/g)
        ?.map((key) => `context ${key}`),
    ),
  ];
}
