// Generated from protocol/*.h by `scripts/build protocol-ts`. Do not edit.

export const RpcCode = {
  invalidParams: -32602,
  cancelled: -32800,
  badInput: 1001,
  overLimit: 1002,
  unknownProfile: 1003,
} as const;

export const BoxFlag = {
  inlined: 1,
  matches: 2,
  hidesMatch: 4,
  gc: 8,
  dispatch: 16,
} as const;

export interface CancelParams {
  id: number | string;
}

export type ProgressKind = "begin" | "report" | "end";

export interface WorkDone {
  kind: ProgressKind;
  title?: string;
  message?: string;
  percentage?: number;
}

export interface ProgressParams {
  token: number | string;
  value: WorkDone;
}

export interface NativeOptions {
  binaries?: string[];
  runTools?: boolean;
  tools?: string[];
  toolTimeout?: number;
}

export type BaseMode = "diff" | "subtract";

export type DemangleMode = "simple" | "templates" | "full" | "none";

export interface LoadOptions extends NativeOptions {
  baseMode?: BaseMode;
  normalize?: boolean;
  demangle?: DemangleMode;
  symbolize?: boolean;
  addComment?: string;
  allFrames?: boolean;
  series?: boolean;
  asRuns?: boolean;
}

export interface VersionOptions {
  revision?: string;
  baseRevision?: string;
  justRecorded?: boolean;
}

export interface OpenOptions extends LoadOptions, VersionOptions {
  base?: string[];
  seconds?: number;
  timeout?: number;
  snapshots?: number;
  interval?: number;
}

export interface PyroscopeServer {
  url?: string;
  tenant?: string;
  user?: string;
  password?: string;
  token?: string;
}

export interface OpenParams extends OpenOptions {
  sources: string[];
  workDoneToken?: number | string;
  partialResultToken?: number | string;
  pyroscope?: PyroscopeServer;
}

export interface Metric {
  name: string;
  unit: string;
  scale: number;
}

export interface MetricInfo extends Metric {
  total: number;
  hasTimes: boolean;
  title: string;
  description: string;
}

export interface MappingInfo {
  file: string;
  buildId: string;
  start: string;
  limit: string;
  offset: string;
  hasFunctions: boolean;
}

export type LineQuality = "exact" | "selfOnly" | "functionStart";

export interface Recording {
  command: string[];
  profiler: string;
  status: number;
  signal: string;
  interrupted: boolean;
  failed: boolean;
  wallNanos: number;
  lastOutput: string;
  notes: string[];
}

export interface HeapSnapshot {
  name: string;
  time: number;
}

export interface Info {
  format: string;
  metrics: MetricInfo[];
  defaultMetric: string;
  time: string;
  durationNanos: number;
  period: number;
  periodType: Metric;
  comments: string[];
  docUrl: string;
  mappings: MappingInfo[];
  labelKeys: string[];
  sampleCount: number;
  timelineNanos?: number;
  comparison: boolean;
  hasNativeFrames: boolean;
  estimatedStacks: boolean;
  lineQuality: LineQuality;
  hasLines: boolean;
  writer: string;
  recording?: Recording;
  heldMetric: string;
  snapshots: HeapSnapshot[];
  hasOnlyOrder: boolean;
  lineCaveat: string;
}

export interface Revised {
  revision: number;
}

export interface Opened extends Info, Revised {
  profile: number;
  sources: string[];
  base: string[];
  warnings: string[];
  missingBinaries: string[];
}

export interface ProfileParams {
  profile: number;
}

export interface PartialProfile {
  token: number | string;
  opened: Opened;
  share: number;
}

export type Granularity = "functions" | "filefunctions" | "files" | "lines" | "addresses";

export type RowAction = "focus" | "ignore" | "hide" | "showFrom" | "collapse";

export interface ExactRow {
  name?: string;
  definedIn?: string;
  file?: string;
  line?: number;
  column?: number;
  address?: string;
  binary?: string;
  startLine?: number;
}

export interface RowFilter {
  action: RowAction;
  row?: ExactRow;
}

export type GroupBy = "none" | "package" | "module";

export interface TimeRange {
  start: number;
  end: number;
}

export type Recursion = "none" | "direct" | "all";

export interface View {
  metric?: string;
  granularity?: Granularity;
  showColumns?: boolean;
  focus?: string;
  alsoFocus?: string[];
  ignore?: string;
  hide?: string;
  show?: string;
  showFrom?: string;
  tagFocus?: string;
  tagIgnore?: string;
  keepLabels?: string[];
  dropLabels?: string[];
  rowFilters?: RowFilter[];
  groupBy?: GroupBy;
  groups?: string[];
  keepEntry?: boolean;
  tagRoot?: string[];
  tagLeaf?: string[];
  tagShow?: string;
  tagHide?: string;
  invert?: boolean;
  timeRange?: TimeRange;
  baseRange?: TimeRange;
  heldAt?: number;
  threads?: string[];
  dropIdle?: boolean;
  collapse?: string;
  pruneFrom?: string;
  foldPercent?: number;
  collapseRecursion?: Recursion;
  onlyMyCode?: boolean;
  noInlines?: boolean;
  nativeFrames?: boolean;
  relativePercentages?: boolean;
  mean?: boolean;
  dropNegative?: boolean;
  keepUnchanged?: boolean;
  threshold?: number;
  unit?: string;
  divideBy?: number;
}

export interface Query extends ProfileParams {
  view?: View;
}

export type SortBy = "self" | "total" | "name" | "file" | "selfBefore" | "selfAfter" | "totalBefore" | "totalAfter";

export interface Search {
  text?: string;
  regex?: boolean;
  matchCase?: boolean;
  key?: number;
}

export interface TopOptions {
  offset?: number;
  limit?: number;
  sort?: SortBy;
  reverse?: boolean;
  search?: Search;
}

export type TopParams = Query & TopOptions;

export type Verdict = "changed" | "noise" | "tooFew";

export interface Judgement {
  verdict: Verdict;
  low: number;
  high: number;
}

export interface Change extends Judgement {
  before: number;
  after: number;
  change: number;
}

export interface WholeChange extends Change {
  runsBefore: number;
  runsAfter: number;
  hasCounts: boolean;
  sentence: string;
  method: string;
}

export interface Summary {
  whole?: WholeChange;
  metric: string;
  unit: string;
  scale: number;
  total: number;
  kept: number;
  comparison: boolean;
  warnings: string[];
}

export interface Place {
  key: number;
  name: string;
  file: string;
  line: number;
  column?: number;
  address?: string;
}

export interface SelfTotal {
  self: number;
  total: number;
}

export interface Judgements {
  self: Judgement;
  total: Judgement;
}

export interface Costs extends SelfTotal {
  before?: SelfTotal;
  after?: SelfTotal;
  judged?: Judgements;
}

export type Inlining = "never" | "sometimes" | "always";

export interface TimeSplit {
  running: number;
  waiting: number;
}

export interface Row extends Place, Costs {
  inlined: Inlining;
  time?: TimeSplit;
}

export interface Top extends Summary {
  rowCount: number;
  rows: Row[];
}

export interface Span {
  start: number;
  width: number;
}

export interface FlameOptions {
  width?: number;
  range?: Span;
  margin?: number;
  firstRow?: number;
  rowCount?: number;
  pivot?: number;
  search?: Search;
}

export type FlameParams = Query & FlameOptions;

export interface Boxes {
  depth: number[];
  start: number[];
  width: number[];
  self: number[];
  frame: number[];
  flags: number[];
  before?: number[];
  selfBefore?: number[];
  cost?: number[];
  verdict?: Verdict[];
  low?: number[];
  high?: number[];
}

export interface FlameFrame extends Place {
  startLine: number;
  package: string;
  shortNames: string[];
}

export interface Flame extends Summary {
  rootWidth: number;
  depth: number;
  boxes: Boxes;
  frames: FlameFrame[];
}

export interface BoxAt {
  depth: number;
  offset: number;
}

export interface Selection {
  pivot?: number;
  at?: BoxAt;
  path?: number[];
}

export type BoxParams = Query & Selection;

export interface BoxRow extends Row, Span {
  depth: number;
  hasChildren: boolean;
}

export interface BoxDetails extends BoxRow {
  path: BoxRow[];
  everywhere?: Costs;
  samples: number;
}

export interface ChildrenOptions {
  offset?: number;
  limit?: number;
}

export type ChildrenParams = BoxParams & ChildrenOptions;

export interface Children {
  rowCount: number;
  rows: BoxRow[];
}

export interface HotPath {
  rows: BoxRow[];
}

export interface MatchOptions {
  search?: Search;
  pivot?: number;
  limit?: number;
  range?: Span;
}

export type MatchParams = Query & MatchOptions;

export interface Matches {
  matched: number;
  rootWidth: number;
  rowCount: number;
  boxes: BoxRow[];
  more: boolean;
  matchedInRange?: number;
}

export interface RowParams extends Query {
  key: number;
}

export interface FoundRow {
  row?: ExactRow;
}

export interface TrimOptions {
  nodeCount?: number;
  nodeFraction?: number;
  edgeFraction?: number;
  trim?: boolean;
  cum?: boolean;
}

export interface GraphOptions extends TrimOptions {
  callTree?: boolean;
}

export type GraphParams = Query & GraphOptions;

export interface Trimmed {
  allNodes: number;
  droppedNodes: number;
  droppedEdges: number;
  nodeCutoff: number;
  edgeCutoff: number;
  shown: number;
}

export interface GraphEdge {
  from: number;
  to: number;
  weight: number;
  inlined: boolean;
  residual: boolean;
}

export interface Graph extends Summary, Trimmed {
  nodes: Row[];
  edges: GraphEdge[];
}

export type TreeParams = Query & TrimOptions;

export interface Neighbour extends Place {
  weight: number;
  inlined: boolean;
}

export interface Calls extends Row {
  callers: Neighbour[];
  callees: Neighbour[];
}

export interface CallTable extends Summary, Trimmed {
  rows: Calls[];
}

export interface PatternParams extends Query {
  pattern: string;
}

export interface TagsOptions {
  limit?: number;
}

export type TagsParams = Query & TagsOptions;

export interface TagValue {
  value: string;
  total: number;
  filter: string;
}

export interface Tag {
  key: string;
  total: number;
  valueCount: number;
  values: TagValue[];
}

export interface Tags extends Summary {
  tags: Tag[];
}

export interface ListedLine extends Costs {
  line: number;
  text?: string;
  stale: boolean;
  uncertain: boolean;
  added: boolean;
}

export interface ListedFunction extends Costs {
  name: string;
  file: string;
  localFile?: string;
  lines: ListedLine[];
  removed: ListedLine[];
  notes: string[];
}

export interface Listing extends Summary {
  functions: ListedFunction[];
}

export interface PageOptions {
  offset?: number;
  limit?: number;
}

export type PageParams = Query & PageOptions;

export interface SampleLabel {
  key: string;
  text: string;
  number?: number;
  unit?: string;
}

export interface TraceFrame extends Place {
  inlined: boolean;
}

export interface Trace {
  value: number;
  labels: SampleLabel[];
  frames: TraceFrame[];
}

export interface Traces extends Summary {
  next?: number;
  traces: Trace[];
}

export interface RawSample {
  values: number[];
  locations: number[];
  labels: SampleLabel[];
}

export interface RawLine {
  name: string;
  systemName: string;
  file: string;
  line: number;
  column: number;
  startLine: number;
}

export interface RawLocation {
  id: number;
  address: string;
  mapping: number;
  lines: RawLine[];
}

export interface Raw {
  next?: number;
  samples: RawSample[];
  locations: RawLocation[];
}

export interface IdlePlace {
  name: string;
  cost: number;
  threadCount: number;
}

export interface IdleTime extends Summary {
  cost: number;
  share: number;
  threadCount: number;
  places: IdlePlace[];
}

export interface LeakOptions {
  limit?: number;
}

export type LeakParams = Query & LeakOptions;

export interface Spot {
  function: string;
  file: string;
  uri: string;
  line: number;
  code: string;
  uncertain: boolean;
  wholeFunction: boolean;
  removed: boolean;
}

export type Trend = "growing" | "grewOnce" | "churns" | "steady";

export interface LeakLine extends Spot {
  trend: Trend;
  held: number[];
  most: number;
  growth: number;
  allocated: number;
}

export interface Leaks extends Summary {
  moments: number[];
  held: number[];
  lines: LeakLine[];
  more: number;
}

export interface TimelineOptions {
  width?: number;
  firstRow?: number;
  rowCount?: number;
  range?: Span;
}

export type TimelineParams = Query & TimelineOptions;

export interface Thread {
  id: string;
  name: string;
  process: string;
  tid: string;
}

export interface ThreadActivity extends Thread {
  total: number;
  activity: number[];
  running?: number[];
}

export interface HeldTimeline {
  amounts: number[];
  moments: number[];
  peak: number;
  peakTime: number;
}

export interface Timeline extends Summary {
  duration: number;
  activity: number[];
  threadCount: number;
  peak: number;
  threads: ThreadActivity[];
  running?: number[];
  held?: HeldTimeline;
}

export interface ChartThread {
  thread?: string;
}

export type ChartParams = Query & ChartThread & FlameOptions;

export interface ChartBoxParams extends Query, ChartThread {
  at: BoxAt;
}

export interface ChartBox extends Span {
  thread: string;
  path: number[];
  cost: number;
}

export interface ChartSearchParams extends Query, ChartThread {
  search?: Search;
  range?: Span;
}

export interface ChartMatch extends Span {
  depth: number;
}

export interface ChartMatches {
  matched: number;
  boxes: ChartMatch[];
  more: boolean;
}

export interface ContextQuery extends Query {
  context?: Selection;
}

export interface LineCostsParams extends ContextQuery {
  uri: string;
  alignRuns?: boolean;
}

export interface LineCost extends Costs {
  line: number;
}

export interface CurrentLineCost extends LineCost {
  stale: boolean;
  uncertain: boolean;
  added: boolean;
}

export type VersionSource = "disk" | "commit" | "assumed" | "none";

export interface VersionInfo {
  recorded: string;
  baseline: boolean;
  source: VersionSource;
  commit?: string;
  label: string;
  differs: boolean;
  changedShare: number;
  uri?: string;
}

export interface LineCosts extends Summary {
  lines: CurrentLineCost[];
  version?: number;
  removed: LineCost[];
  versions: VersionInfo[];
}

export type LocateParams = Query & Selection;

export interface Located {
  uri?: string;
  line: number;
  reason?: string;
  recorded?: string;
  candidates: string[];
  recordedUri?: string;
  recordedLine?: number;
}

export interface OwnFileList {
  files: string[];
}

export interface MissingFile {
  recorded: string;
  candidates: string[];
  library: boolean;
}

export interface MissingFiles {
  files: MissingFile[];
}

export interface InferMappingParams {
  recorded: string;
  uri: string;
}

export interface PathMapping {
  from: string;
  to: string;
}

export interface Revisions {
  revision?: string;
  baseRevision?: string;
}

export type RevisionParams = ProfileParams & Revisions;

export interface RecordedTextParams {
  uri: string;
  currentUri?: string;
  currentLine?: number;
}

export interface RecordedText {
  text: string;
  line?: number;
}

export interface ReloadFailure extends ProfileParams {
  message: string;
}

export interface AnnotationContext {
  profile?: number;
  view?: View;
  context?: Selection;
}

export interface AnnotationChange {
  profile?: number;
}

export interface FileParams {
  uri: string;
}

export interface Cell {
  line: number;
  text: string;
  heat: number;
  stale: boolean;
  added: boolean;
  verdict?: Verdict;
}

export interface FileAnnotations {
  profiled: boolean;
  cells: Cell[];
  warnings: string[];
  notes: string[];
  version?: number;
  removed: Cell[];
  versions: VersionInfo[];
  status: string;
}

export interface HotLinesParams {
  limit?: number;
}

export interface HotLine extends LineCost {
  uri: string;
  function: string;
  code: string;
  label: string;
  withLibraries: number;
  wholeFunction: boolean;
}

export interface HotLines {
  lines: HotLine[];
}

export interface LineParams extends FileParams {
  line: number;
}

export interface CallPath {
  path: number[];
}

export interface ExportOptions extends GraphOptions {
  compactLabels?: boolean;
  pattern?: string;
  width?: number;
}

export type ExportFormat = "pprof" | "topproto" | "folded" | "speedscope" | "callgrind" | "dot" | "svg" | "weblist";

export interface ExportParams extends Query, ExportOptions {
  format: ExportFormat;
  output: string;
}

export interface MemoryUse {
  heapBytes?: number;
}

export interface DisassemblyOptions {
  pattern?: string;
  key?: number;
  intelSyntax?: boolean;
}

export type DisassemblyParams = Query & DisassemblyOptions;

export interface Instruction extends Costs {
  address: string;
  text: string;
}

export interface InstructionRun {
  file: string;
  line: number;
  inlined: string[];
  localFile?: string;
  source?: string;
  instructions: Instruction[];
}

export interface Routine extends Costs {
  name: string;
  binary: string;
  runs: InstructionRun[];
}

export interface Disassembly extends Summary {
  routines: Routine[];
}

export interface AnnotatedDisassembly extends Disassembly {
  cells: Cell[];
}

export interface FetchSymbolsParams extends ProfileParams {
  workDoneToken?: number | string;
}

export interface FetchedSymbols {
  binaries: number;
  sources: number;
  warnings: string[];
}

export interface RunningProcess {
  pid: number;
  program: string;
  command: string[];
  runtime: string;
}

export interface RunningProcesses {
  processes: RunningProcess[];
}

export interface FunctionChange extends Change {
  key: number;
  name: string;
  withCallees: boolean;
}

export interface Changes extends Summary {
  finding: string;
  granularity: Granularity;
  grew: FunctionChange[];
  shrank: FunctionChange[];
  unsure: FunctionChange[];
}

export interface OverviewOptions {
  limit?: number;
}

export type OverviewParams = Query & Selection & OverviewOptions;

export interface HotSpot extends Spot, Costs {
  withLibraries: number;
}

export interface Culprit extends FunctionChange {
  spot: Spot;
}

export interface Findings extends Summary {
  finding: string;
  grew: Culprit[];
  shrank: Culprit[];
  unsure: Culprit[];
}

export interface Overview extends Summary {
  title: string;
  description: string;
  selected?: HotSpot;
  idle?: number;
  garbageCollection?: number;
  lines: HotSpot[];
  functions: HotSpot[];
  functionCount: number;
  path: HotSpot[];
  pathLength: number;
  changes?: Findings;
}

export interface WrittenOverview extends Overview {
  markdown: string;
}

export interface PyroscopeLabelsParams {
  query: string;
  name?: string;
  pyroscope?: PyroscopeServer;
}

export interface PyroscopeLabels {
  items: string[];
}

export interface Recorded {
  file: string;
  folder: string;
  recording?: Recording;
  warnings: string[];
  lines: HotLine[];
  functions?: Top;
  error?: string;
  lacksTool: boolean;
  description: string;
  runs: string[];
}

export interface CheckedBudget {
  function: string;
  limit: string;
  exceeded: boolean;
  found?: Culprit;
}

export interface Checked extends Findings {
  regressed: boolean;
  budgets: CheckedBudget[];
}

export const VIEW_FIELDS: readonly {
  name: keyof View;
  option: string;
  kind: "flag" | "number" | "choice" | "pattern" | "patterns" | "labelFilter" | "labelFilters" | "labelKeys" | "groupRules" | "rowFilters" | "timeRange" | "moment" | "threads" | "metric" | "unit";
  section: string;
  label: string;
  chip: string | null;
  initial: unknown;
  example?: string;
  choices?: Record<string, string>;
}[] = [
  { name: "focus", option: "--focus", kind: "pattern", section: "Drop samples", label: "Keep only stacks through", chip: "Only stacks through", initial: "", example: "A regex on names and files" },
  { name: "alsoFocus", option: "--also-focus", kind: "patterns", section: "Drop samples", label: "And through each of these, one a line", chip: "And through", initial: [] },
  { name: "ignore", option: "--ignore", kind: "pattern", section: "Drop samples", label: "Drop stacks through", chip: "No stacks through", initial: "" },
  { name: "showFrom", option: "--show-from", kind: "pattern", section: "Drop samples", label: "Start stacks at, dropping the others", chip: "Stacks start at", initial: "" },
  { name: "tagFocus", option: "--tag-focus", kind: "labelFilter", section: "Drop samples", label: "Keep only samples labelled", chip: "Only samples labelled", initial: "", example: "key=regex, or a range: bytes=1kb:4kb" },
  { name: "tagIgnore", option: "--tag-ignore", kind: "labelFilter", section: "Drop samples", label: "Drop samples labelled", chip: "No samples labelled", initial: "" },
  { name: "keepLabels", option: "--keep-labels", kind: "labelFilters", section: "Drop samples", label: "Keep only these label values, one a line", chip: "Only samples with", initial: [], example: "key=regex" },
  { name: "dropLabels", option: "--drop-labels", kind: "labelFilters", section: "Drop samples", label: "Drop these label values, one a line", chip: "No samples with", initial: [] },
  { name: "rowFilters", option: "--row-filters", kind: "rowFilters", section: "Drop samples", label: "Filters on one row", chip: "Filters on one row", initial: [] },
  { name: "timeRange", option: "--time-range", kind: "timeRange", section: "Time and threads", label: "Keep only the time", chip: "Time", initial: null, example: "250ms - 1.5s" },
  { name: "baseRange", option: "--base-range", kind: "timeRange", section: "Time and threads", label: "Compare it with the time", chip: "Compared with", initial: null },
  { name: "heldAt", option: "--held-at", kind: "moment", section: "Time and threads", label: "Keep only the memory held at", chip: "Held at", initial: null, example: "1.5s" },
  { name: "threads", option: "--threads", kind: "threads", section: "Time and threads", label: "Keep only these threads, one a line", chip: "Thread", initial: [], example: "A name, or NAME#TID" },
  { name: "dropIdle", option: "--drop-idle", kind: "flag", section: "Time and threads", label: "Leave out idle threads", chip: "No idle threads", initial: false },
  { name: "hide", option: "--hide", kind: "pattern", section: "Hide frames", label: "Hide frames, charging their callers", chip: "Hidden", initial: "" },
  { name: "show", option: "--show", kind: "pattern", section: "Hide frames", label: "Hide all frames but", chip: "Only frames", initial: "" },
  { name: "collapse", option: "--collapse", kind: "pattern", section: "Hide frames", label: "Hide all that is called by", chip: "Callees hidden of", initial: "" },
  { name: "pruneFrom", option: "--prune-from", kind: "pattern", section: "Hide frames", label: "Cut stacks after the last", chip: "Cut after", initial: "", example: "A regex on names, up to any parenthesis" },
  { name: "foldPercent", option: "--fold-percent", kind: "number", section: "Hide frames", label: "Fold leaves under this percentage into their callers", chip: "Leaves folded under (%)", initial: 0 },
  { name: "collapseRecursion", option: "--collapse-recursion", kind: "choice", section: "Hide frames", label: "Collapse recursion", chip: "Recursion collapsed", initial: "none", choices: { none: "No", direct: "Direct", all: "Direct and indirect" } },
  { name: "onlyMyCode", option: "--only-my-code", kind: "flag", section: "Hide frames", label: "Only my code: charge libraries to their callers", chip: "Only my code", initial: false },
  { name: "noInlines", option: "--no-inlines", kind: "flag", section: "Hide frames", label: "Charge inlined frames to their callers", chip: "No inlined frames", initial: false },
  { name: "nativeFrames", option: "--native-frames", kind: "flag", section: "Hide frames", label: "Show the runtime's native frames", chip: "With native frames", initial: false },
  { name: "granularity", option: "--granularity", kind: "choice", section: "Group and split", label: "Tell apart", chip: "By", initial: "filefunctions", choices: { filefunctions: "Functions", functions: "Functions, by name alone", files: "Files", lines: "Lines", addresses: "Addresses" } },
  { name: "showColumns", option: "--show-columns", kind: "flag", section: "Group and split", label: "Tell a line's columns apart", chip: "By column", initial: false },
  { name: "groupBy", option: "--group-by", kind: "choice", section: "Group and split", label: "Group frames by", chip: "Grouped by", initial: "none", choices: { none: "Nothing", package: "Package", module: "Module" } },
  { name: "groups", option: "--groups", kind: "groupRules", section: "Group and split", label: "Group frames that match, one group a line", chip: "Group", initial: [], example: "^runtime\\.->Go runtime" },
  { name: "keepEntry", option: "--keep-entry", kind: "flag", section: "Group and split", label: "Show a group as its entry point", chip: "Groups by entry point", initial: false },
  { name: "tagRoot", option: "--tag-root", kind: "labelKeys", section: "Group and split", label: "Split at the root by labels", chip: "Split by", initial: [], example: "Keys, with commas between" },
  { name: "tagLeaf", option: "--tag-leaf", kind: "labelKeys", section: "Group and split", label: "Split at the leaves by labels", chip: "Leaves split by", initial: [] },
  { name: "tagShow", option: "--tag-show", kind: "pattern", section: "Group and split", label: "Keep only the label keys", chip: "Only label keys", initial: "" },
  { name: "tagHide", option: "--tag-hide", kind: "pattern", section: "Group and split", label: "Hide the label keys", chip: "Hidden label keys", initial: "" },
  { name: "invert", option: "--invert", kind: "flag", section: "Group and split", label: "Invert: start from the leaves", chip: null, initial: false },
  { name: "metric", option: "--metric", kind: "metric", section: "Figures", label: "Metric", chip: null, initial: "" },
  { name: "relativePercentages", option: "--relative-percentages", kind: "flag", section: "Figures", label: "Percentages of what the filters keep", chip: "Percentages of what the filters keep", initial: false },
  { name: "mean", option: "--mean", kind: "flag", section: "Figures", label: "Means per event, in tables", chip: "Means", initial: false },
  { name: "dropNegative", option: "--drop-negative", kind: "flag", section: "Figures", label: "Leave out rows that shrank", chip: "Leave out rows that shrank", initial: false },
  { name: "keepUnchanged", option: "--keep-unchanged", kind: "flag", section: "Figures", label: "List rows that did not change", chip: "List rows that did not change", initial: false },
  { name: "threshold", option: "--threshold", kind: "number", section: "Figures", label: "Least change that counts, in percent", chip: "Changes count from (%)", initial: 5 },
  { name: "unit", option: "--unit", kind: "unit", section: "Figures", label: "Unit", chip: "In", initial: "" },
  { name: "divideBy", option: "--divide-by", kind: "number", section: "Figures", label: "Divide values by", chip: "Divided by", initial: 1 },
];

export interface Requests {
  "profile/open": { params: OpenParams; result: Opened };
  "profile/info": { params: ProfileParams; result: Opened };
  "profile/close": { params: ProfileParams; result: null };
  "view/top": { params: TopParams; result: Top & Revised };
  "view/flame": { params: FlameParams; result: Flame & Revised };
  "view/box": { params: BoxParams; result: BoxDetails & Revised };
  "view/children": { params: ChildrenParams; result: Children & Revised };
  "view/hotPath": { params: BoxParams; result: HotPath & Revised };
  "view/search": { params: MatchParams; result: Matches & Revised };
  "view/row": { params: RowParams; result: FoundRow & Revised };
  "view/graph": { params: GraphParams; result: Graph & Revised };
  "view/tree": { params: TreeParams; result: CallTable & Revised };
  "view/peek": { params: PatternParams; result: CallTable & Revised };
  "view/tags": { params: TagsParams; result: Tags & Revised };
  "view/list": { params: PatternParams; result: Listing & Revised };
  "view/traces": { params: PageParams; result: Traces & Revised };
  "view/raw": { params: PageParams; result: Raw & Revised };
  "view/idle": { params: Query; result: IdleTime & Revised };
  "view/leaks": { params: LeakParams; result: Leaks & Revised };
  "view/timeline": { params: TimelineParams; result: Timeline & Revised };
  "view/chart": { params: ChartParams; result: Flame & Revised };
  "view/chartBox": { params: ChartBoxParams; result: ChartBox & Revised };
  "view/chartSearch": { params: ChartSearchParams; result: ChartMatches & Revised };
  "source/lineCosts": { params: LineCostsParams; result: LineCosts & Revised };
  "source/locate": { params: LocateParams; result: Located & Revised };
  "source/ownFiles": { params: ProfileParams; result: OwnFileList & Revised };
  "source/missingFiles": { params: ProfileParams; result: MissingFiles & Revised };
  "source/inferMapping": { params: InferMappingParams; result: PathMapping };
  "source/setRevision": { params: RevisionParams; result: Revisions };
  "source/recordedText": { params: RecordedTextParams; result: RecordedText };
  "annotations/set": { params: AnnotationContext; result: null };
  "annotations/file": { params: FileParams; result: FileAnnotations };
  "annotations/hotLines": { params: HotLinesParams; result: HotLines };
  "annotations/callPath": { params: LineParams; result: CallPath };
  "view/export": { params: ExportParams; result: null };
  "daemon/memory": { params: null; result: MemoryUse };
  "view/disassembly": { params: DisassemblyParams; result: AnnotatedDisassembly & Revised };
  "symbols/fetch": { params: FetchSymbolsParams; result: FetchedSymbols };
  "record/processes": { params: null; result: RunningProcesses };
  "view/changes": { params: Query; result: Changes & Revised };
  "view/summary": { params: OverviewParams; result: WrittenOverview & Revised };
  "pyroscope/labels": { params: PyroscopeLabelsParams; result: PyroscopeLabels };
}

export interface Notifications {
  "$/cancelRequest": CancelParams;
  "$/progress": ProgressParams;
  "profile/changed": Opened;
  "profile/partial": PartialProfile;
  "source/changed": ProfileParams;
  "profile/reloadFailed": ReloadFailure;
  "annotations/changed": AnnotationChange;
}
