// The questions that lead to a query of Pyroscope. Each answer is undefined if the user cancels.
import * as vscode from "vscode";
import {
  earlierRange,
  momentOf,
  type Query,
  queryText,
  type Range,
  rangeText,
  REF_LABEL,
  sampleType,
  shortValue,
  subjectOf,
  withLabel,
  withoutLabel,
} from "../../shared/pyroscope";
import type { Daemon } from "../daemon/daemon";

type Choice<T> = vscode.QuickPickItem & { value: T };

/** Most servers take no longer range. */
const ANYTHING: Query = { service: "", type: "", matchers: [], from: "now-24h", to: "now" };
const RANGES = { "15m": "15 minutes", "1h": "hour", "6h": "6 hours", "24h": "24 hours" };

/** A server's text must not turn into an icon, as `$(bug)` would. */
const asLabel = (text: string) => text.replaceAll("$(", "\\$(");
const choicesOf = (texts: string[]) =>
  texts.map((value) => ({ label: asLabel(shortValue(value)), value }));

export class QueryPicker {
  constructor(
    private readonly daemon: Daemon,
    private readonly title: string,
  ) {}

  async query(): Promise<Query | undefined> {
    const service = await this.choose(
      "The service",
      this.values(ANYTHING, "service_name").then(choicesOf),
    );
    const type = service && (await this.type({ ...ANYTHING, service }));
    const range = type && (await this.range());
    const query =
      service && type && range && (await this.labels({ ...ANYTHING, service, type, ...range }));
    return query ? this.build(query) : undefined;
  }

  /** Adds labels one by one, until the user opens the profile. */
  async labels(query: Query): Promise<Query | undefined> {
    const open = {
      label: "Open",
      description: asLabel(`${subjectOf(query)}, ${rangeText(query)}`),
      value: "",
    };
    const heading = {
      label: "or narrow it by a label",
      kind: vscode.QuickPickItemKind.Separator,
      value: "",
    };
    const name = await this.choose(
      "Open the profile, or choose a label",
      this.names(query).then((names) => [open, heading, ...choicesOf(names)]),
    );
    if (!name) return name === undefined ? undefined : query;
    const all = withoutLabel(query, name);
    const any = { label: "Any", value: "" };
    const value = await this.choose(
      `The value of ${name}`,
      this.values(all, name).then((values) => [...choicesOf(values), any]),
    );
    return value === undefined ? undefined : this.labels(value ? withLabel(all, name, value) : all);
  }

  /** Offers to narrow a query whose range has several builds. */
  async build(query: Query): Promise<Query | undefined> {
    const refs = await this.ask(query, REF_LABEL);
    if (refs.length < 2) return query;
    const all = {
      label: `All ${refs.length} builds`,
      description: "their lines may differ",
      value: "",
    };
    const ref = await this.choose("This range has several builds. Choose the one to show.", [
      ...choicesOf(refs),
      all,
    ]);
    return ref === undefined ? undefined : ref ? withLabel(query, REF_LABEL, ref) : query;
  }

  /** Returns the baseline, and then the newer side. */
  async comparison(query: Query): Promise<[Query, Query] | undefined> {
    const withRange = (range?: Range): [Query, Query] | undefined =>
      range && [{ ...query, ...range }, query];
    const earlier = (label: string, days?: number) => {
      const range = earlierRange(query, days);
      return {
        label,
        description: rangeText(range),
        value: () => Promise.resolve(withRange(range)),
      };
    };
    const next = await this.choose("The baseline", [
      {
        label: "Two values of a label…",
        description: "such as two releases",
        value: () => this.twoValues(query),
      },
      earlier("The range just before"),
      earlier("The same range a day earlier", 1),
      {
        label: "Another range…",
        value: async () => withRange(await this.typedRange(earlierRange(query))),
      },
    ]);
    return next?.();
  }

  private async twoValues(query: Query): Promise<[Query, Query] | undefined> {
    const name = await this.choose("The label to compare by", this.names(query).then(choicesOf));
    if (!name) return undefined;
    const values = await this.values(withoutLabel(query, name), name);
    if (values.length < 2)
      throw new Error(`In this range, ${name} has only one value. Open a longer range first.`);
    const before = await this.choose(`The baseline's ${name}`, choicesOf(values));
    const after =
      before &&
      (await this.choose(
        `The ${name} to compare with it`,
        choicesOf(values.filter((value) => value !== before)),
      ));
    return before && after
      ? [withLabel(query, name, before), withLabel(query, name, after)]
      : undefined;
  }

  private type(query: Query): Promise<string | undefined> {
    const isCpu = (type: string) => Number(sampleType(type) === "cpu");
    const describe = (value: string) => ({
      label: asLabel(sampleType(value)),
      description: asLabel(value),
      value,
    });
    return this.choose(
      "The type of profile",
      this.values(query, "__profile_type__").then((types) =>
        types.sort((a, b) => isCpu(b) - isCpu(a)).map(describe),
      ),
    );
  }

  private async range(): Promise<Range | undefined> {
    const usual = Object.entries(RANGES).map(([age, words]) => ({
      label: `Last ${words}`,
      value: `now-${age}`,
    }));
    const from = await this.choose("The range of time", [
      ...usual,
      { label: "Another range…", value: "" },
    ]);
    if (from === undefined) return undefined;
    return from ? { from, to: "now" } : this.typedRange({ from: "now-3h", to: "now-2h" });
  }

  private async typedRange(example: Range): Promise<Range | undefined> {
    const parse = (text: string) => {
      const [from = "", to = ""] = text.trim().split(/\s+to\s+/);
      return { from, to };
    };
    const typed = await vscode.window.showInputBox({
      title: this.title,
      prompt: "Each time is like now, now-90m, now-2d or 2026-01-31T09:00+01:00.",
      value: `${example.from} to ${example.to}`,
      ignoreFocusOut: true,
      validateInput(text) {
        const { from, to } = parse(text);
        const length = momentOf(to, Date.now()) - momentOf(from, Date.now());
        if (Number.isNaN(length))
          return "Write two times with “to” between them, and give a date its time zone.";
        return length < 1000 ? "The range must start before it ends." : undefined;
      },
    });
    return typed === undefined ? undefined : parse(typed);
  }

  private async names(query: Query): Promise<string[]> {
    return (await this.values(query)).filter(
      (name) => !name.startsWith("__") && name !== "service_name",
    );
  }

  /** Like `ask`, but an empty answer is an error. */
  private async values(query: Query, name?: string): Promise<string[]> {
    const items = await this.ask(query, name);
    if (items.length) return items;
    throw new Error(
      `Pyroscope has no data for ${subjectOf(query) || "any service"} (${rangeText(query)}).`,
    );
  }

  private async ask(query: Query, name?: string): Promise<string[]> {
    const [pyroscope] = await Promise.all([
      this.daemon.pyroscopeServer(),
      this.daemon.ensureStarted(),
    ]);
    return (
      await this.daemon.request("pyroscope/labels", { query: queryText(query), name, pyroscope })
    ).items;
  }

  /** The list shows that it is busy until the server has answered. */
  private async choose<T>(
    placeHolder: string,
    choices: Choice<T>[] | Promise<Choice<T>[]>,
  ): Promise<T | undefined> {
    const options = {
      title: this.title,
      placeHolder,
      ignoreFocusOut: true,
      matchOnDescription: true,
    };
    return (await vscode.window.showQuickPick(choices, options))?.value;
  }
}
