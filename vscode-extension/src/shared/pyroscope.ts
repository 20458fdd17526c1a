// Reads, writes and names queries such as `pyroscope:api{env="prod"}?type=cpu&from=now-1h`.
// docs/pyroscope.md has their form. Only the daemon decides whether one is valid.

export interface Range {
  from: string;
  to: string;
}

export interface Query extends Range {
  service: string;
  /** A whole id, such as `memory:alloc_space:bytes:space:bytes`, or a short name. */
  type: string;
  /** Such as `env="prod"`. */
  matchers: string[];
}

export const REF_LABEL = "service_git_ref";

const QUERY = /^pyroscope:(?!\d+(?:$|\/))([^{?]*)(?:\{(.*)\})?(?:\?(.*))?$/s;
const MATCHER = /(?:[^",]|"(?:[^"\\]|\\.)*")+/g;
const UNITS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };

export function isQuery(text: string): boolean {
  return QUERY.test(text);
}

export function parseQuery(text: string): Query {
  const [, service = "", matchers = "", rest = ""] = QUERY.exec(text) ?? [];
  // Unlike in a form, a plus sign is one, as in a time zone.
  const values = new URLSearchParams(
    `service=${service.replaceAll("&", "%26")}&${rest}`.replaceAll("+", "%2B"),
  );
  const to = values.get("to") ?? "now";
  return {
    service: values.get("service") ?? "",
    type: values.get("type") ?? "",
    matchers: (matchers.match(MATCHER) ?? []).map((one) => one.trim()),
    from: values.get("from") ?? earlier(to, UNITS.h),
    to,
  };
}

export function queryText({ service, matchers, type, from, to }: Query): string {
  const escaped = (text: string) => text.replace(/[%{}?&]/g, (mark) => encodeURIComponent(mark));
  const values = Object.entries({ type, from, to: to === "now" ? "" : to })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${escaped(value)}`);
  const labels = matchers.length ? `{${matchers.join(",")}}` : "";
  return `pyroscope:${escaped(service)}${labels}?${values.join("&")}`;
}

const labelName = (name: string) => (/^[A-Za-z_]\w*$/.test(name) ? name : JSON.stringify(name));

export function withoutLabel(query: Query, name: string): Query {
  const isOfLabel = (matcher: string) => matcher.split(/\s*[=!]/)[0] === labelName(name);
  return { ...query, matchers: query.matchers.filter((matcher) => !isOfLabel(matcher)) };
}

export function withLabel(query: Query, name: string, value: string): Query {
  const { matchers } = withoutLabel(query, name);
  return { ...query, matchers: [...matchers, `${labelName(name)}=${JSON.stringify(value)}`] };
}

/** How many milliseconds before now a relative time is. It is NaN for any other text. */
function age(time: string): number {
  const [, count, unit = "s"] = /^now-(\d+)([dhms])$/.exec(time) ?? [];
  return time === "now" ? 0 : Number(count) * UNITS[unit as keyof typeof UNITS];
}

function durationText(milliseconds: number): string {
  const fits = ([unit, size]: [string, number]) =>
    milliseconds % size === 0 && (unit !== "d" || milliseconds > size);
  const [unit, size] = Object.entries(UNITS).find(fits) ?? ["s", UNITS.s];
  return `${Math.round(milliseconds / size)}${unit}`;
}

/** In milliseconds since 1970, or NaN. A date must have its time zone. */
export function momentOf(time: string, now: number): number {
  const isDate = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[-+]\d\d:\d\d)$/.test(time);
  return isDate ? Date.parse(time) : now - age(time);
}

/** A relative time stays relative, so that a refresh moves it on. */
function earlier(time: string, milliseconds: number): string {
  if (!Number.isNaN(age(time))) return `now-${durationText(age(time) + milliseconds)}`;
  const moment = momentOf(time, 0) - milliseconds;
  return Number.isNaN(moment) ? time : new Date(moment).toISOString().replace(/(:00)?\.000/, "");
}

/** A range of the same length, that many `days` earlier, or else just before. */
export function earlierRange({ from, to }: Range, days?: number, now = Date.now()): Range {
  const shift = days ? days * UNITS.d : momentOf(to, now) - momentOf(from, now);
  return { from: earlier(from, shift), to: earlier(to, shift) };
}

/** Such as `last 1h`, `2h to 1h ago`, or two dates. */
export function rangeText({ from, to }: Range): string {
  if (Number.isNaN(age(from) + age(to))) return `${from} to ${to}`;
  const start = durationText(age(from));
  return to === "now" ? `last ${start}` : `${start} to ${durationText(age(to))} ago`;
}

export function sampleType(type: string): string {
  return type.split(":")[1] ?? type;
}

/** A commit's hash is shortened. */
export function shortValue(value: string): string {
  return /^[0-9a-f]{40}$/.test(value) ? value.slice(0, 7) : value;
}

function valuesOf(matchers: string[]): string[] {
  return matchers.map((one) => shortValue(/^[^!=]*="(.*)"$/s.exec(one)?.[1] ?? one));
}

/** Such as `api cpu prod`. */
export function subjectOf({ service, type, matchers }: Query): string {
  return [service, sampleType(type), ...valuesOf(matchers)].filter(Boolean).join(" ");
}

/** Names the two sides of a comparison by what tells them apart. */
export function sidesOf(
  base: Query,
  newer: Query,
): { subject: string; before: string; after: string } {
  const shared = newer.matchers.filter((matcher) => base.matchers.includes(matcher));
  const side = (query: Query) => {
    const own = valuesOf(query.matchers.filter((matcher) => !shared.includes(matcher)));
    return (
      [...own, ...(rangeText(base) === rangeText(newer) ? [] : [rangeText(query)])].join(" ") ||
      "all"
    );
  };
  return {
    subject: subjectOf({ ...newer, matchers: shared }),
    before: side(base),
    after: side(newer),
  };
}
