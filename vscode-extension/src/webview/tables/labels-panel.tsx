// The Labels panel: the cost of each value of each sample label, which the protocol calls a tag.
import { useSignal } from "@preact/signals";
import type { Tag, TagValue, View } from "../../protocol";
import { countOf } from "../../shared/format";
import { keyOfFilter, toggleLabel, withoutKey } from "../../shared/label-filters";
import { Failed, Notice, ToolButton } from "../components/controls";
import { forWidths, tidyView } from "../../shared/view-fields";
import { Figures } from "../format/figures";
import { jump } from "../navigation/jump";
import { query } from "../requests/host";
import { useQuery } from "../requests/use-query";
import { BASE_LABEL, basis, changeView, labelKeys, panel, showError, view } from "../state/state";
import { CostCell } from "./columns";

const FIRST_VALUES = 10;

/** A label as the panel lists it. */
interface Listed extends Tag {
  /** The view's own costs by value. The other `values` are left out by filters on this label. */
  inView: Map<string, number>;
}

/**
 * Fetches the view's labels. A label with kept or dropped values is listed as it is without those
 * filters, so that another value can be kept and a dropped one restored.
 */
async function listLabels(current: View, signal: AbortSignal) {
  // A value's cost is a sum even where tables show means.
  const tagsOf = (change: View) =>
    query("view/tags", { view: forWidths({ ...current, ...change }) }, signal);
  const { keepLabels = [], dropLabels = [] } = current;
  const keys = new Set([...keepLabels, ...dropLabels].map(keyOfFilter));
  const [own, ...unfiltered] = await Promise.all([
    tagsOf({}),
    ...[...keys].map(async (key) => {
      const { tags } = await tagsOf(withoutKey(current, key));
      return tags.filter(({ values }) => values.some(({ filter }) => keyOfFilter(filter) === key));
    }),
  ]);
  const tags = new Map([...own.tags, ...unfiltered.flat()].map((tag) => [tag.key, tag]));
  tags.delete(BASE_LABEL);
  const labels = [...tags.values()].map((tag): Listed => {
    const { total = 0, values = [] } = own.tags.find(({ key }) => key === tag.key) ?? {};
    return { ...tag, total, inView: new Map(values.map(({ value, total }) => [value, total])) };
  });
  return { summary: own, labels: labels.sort((a, b) => (a.key < b.key ? -1 : 1)) };
}

async function jumpToHottest({ filter }: TagValue): Promise<void> {
  const { keepLabels = [], dropLabels } = withoutKey(view.peek(), keyOfFilter(filter));
  const change = { keepLabels: [...keepLabels, filter], dropLabels, tagLeaf: [], invert: false };
  const labelled = tidyView({ ...view.peek(), ...change });
  const [hottest] = (await query("view/top", { view: labelled, limit: 1 })).rows;
  if (hottest) jump({ view: labelled, selection: { pivot: hottest.key } });
}

function Value(props: { value: TagValue; cost: number | undefined; figures: Figures }) {
  const { value, cost, figures } = props;
  const toggle = (list: "keepLabels" | "dropLabels") => ({
    pressed: view.value[list]?.includes(value.filter) ?? false,
    onClick: () => changeView(toggleLabel(view.peek(), list, value.filter)),
  });
  return (
    <li class="label-value">
      <span class={`ellipsis ${cost === undefined ? "muted" : ""}`} title={value.value}>
        {value.value}
      </span>
      {cost === undefined ? (
        <span class="left-out muted ellipsis">{figures.cost(value.total)} left out</span>
      ) : (
        <CostCell value={cost} figures={figures} />
      )}
      <ToolButton
        icon="filter"
        label={`Keep only samples with ${value.value}`}
        {...toggle("keepLabels")}
      />
      <ToolButton
        icon="circle-slash"
        label={`Drop samples with ${value.value}`}
        {...toggle("dropLabels")}
      />
      <ToolButton
        icon="go-to-file"
        label={`Go to the hottest line with ${value.value}`}
        onClick={() => void jumpToHottest(value).catch(showError)}
      />
    </li>
  );
}

function Label({ tag, figures }: { tag: Listed; figures: Figures }) {
  const showsAll = useSignal(false);
  const { tagRoot = [] } = view.value;
  const isSplit = tagRoot.includes(tag.key);
  const values = showsAll.value ? tag.values : tag.values.slice(0, FIRST_VALUES);
  const split = () => {
    changeView({
      tagRoot: isSplit ? tagRoot.filter((key) => key !== tag.key) : [...tagRoot, tag.key],
    });
    if (!isSplit) panel.value = "flame";
  };
  return (
    <section class="label" aria-label={tag.key}>
      <header class="bar">
        <h3 class="ellipsis">{tag.key}</h3>
        <span class="muted ellipsis grow">
          {countOf(tag.valueCount, "value")} · {figures.costAndShare(tag.total)}
        </span>
        <ToolButton
          icon="split-horizontal"
          label={`Split the graph by ${tag.key}`}
          pressed={isSplit}
          onClick={split}
        >
          Split the graph
        </ToolButton>
      </header>
      <ul>
        {values.map((value) => (
          <Value
            key={value.value}
            value={value}
            cost={tag.inView.get(value.value)}
            figures={figures}
          />
        ))}
      </ul>
      {values.length < tag.values.length ? (
        <button class="link" onClick={() => (showsAll.value = true)}>
          Show {countOf(tag.values.length - values.length, "more", "more")}
        </button>
      ) : (
        values.length < tag.valueCount && (
          <p class="muted">
            {countOf(tag.valueCount - values.length, "more value")} with less cost not listed.
          </p>
        )
      )}
    </section>
  );
}

export function LabelsPanel() {
  const { value, failure } = useQuery((signal) => listLabels(view.value, signal), [basis.value]);
  if (failure) return <Failed message={failure.message} />;
  if (!value) return null;
  if (!value.labels.length) {
    const title = labelKeys.value.length
      ? "The filters leave no labels"
      : "This profile has no labels";
    return (
      <Notice
        icon="tag"
        title={title}
        text="Labels, such as a thread or a request's kind, let you filter and split a profile's samples."
      />
    );
  }
  const figures = new Figures(value.summary, view.value);
  return (
    <div class="document" tabIndex={-1} data-primary>
      {value.labels.map((tag) => (
        <Label key={tag.key} tag={tag} figures={figures} />
      ))}
    </div>
  );
}
