// The Labels panel: the cost of each value of each sample label, which the protocol calls a tag.
import { useSignal } from "@preact/signals";
import type { Tag, TagValue } from "../../protocol";
import { countOf } from "../../shared/format";
import { Failed, Notice, ToolButton } from "../components/controls";
import { tidyView } from "../../shared/view-fields";
import { Figures } from "../format/figures";
import { jump } from "../navigation/jump";
import { query } from "../requests/host";
import { useQuery } from "../requests/use-query";
import { basis, changeView, opened, panel, showError, view } from "../state/state";
import { CostCell } from "./columns";

const FIRST_VALUES = 10;

async function jumpToHottest({ filter }: TagValue): Promise<void> {
  const labelled = tidyView({ ...view.peek(), tagFocus: filter, tagLeaf: [], invert: false });
  const [hottest] = (await query("view/top", { view: labelled, limit: 1 })).rows;
  if (hottest) jump({ view: labelled, selection: { pivot: hottest.key } });
}

function Label({ tag, figures }: { tag: Tag; figures: Figures }) {
  const showsAll = useSignal(false);
  const { tagRoot = [], tagFocus } = view.value;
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
          Split by this
        </ToolButton>
      </header>
      <ul>
        {values.map((value) => {
          const isKept = tagFocus === value.filter;
          return (
            <li class="label-value">
              <span class="ellipsis" title={value.value}>
                {value.value}
              </span>
              <CostCell value={value.total} figures={figures} />
              <ToolButton
                icon="filter"
                label={`Keep only samples with ${value.value}`}
                pressed={isKept}
                onClick={() => changeView({ tagFocus: isKept ? "" : value.filter })}
              />
              <ToolButton
                icon="circle-slash"
                label={`Drop samples with ${value.value}`}
                onClick={() => changeView({ tagIgnore: alsoIgnoring(tag.key, value.filter) })}
              />
              <ToolButton
                icon="go-to-file"
                label={`Go to the hottest line with ${value.value}`}
                onClick={() => void jumpToHottest(value).catch(showError)}
              />
            </li>
          );
        })}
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

/**
 * Returns the `tagIgnore` filter that also drops the samples that `filter` matches. Patterns for
 * the same key are joined with a comma. A numeric range or another key cannot be joined, and
 * replaces the filter.
 */
function alsoIgnoring(key: string, filter: string): string {
  const { tagIgnore = "" } = view.peek();
  const addsUp = [tagIgnore, filter].every((text) => text.startsWith(`${key}=^`));
  return addsUp ? `${tagIgnore},${filter.slice(key.length + 1)}` : filter;
}

export function LabelsPanel() {
  const { value, failure } = useQuery(
    (signal) => query("view/tags", { view: view.value }, signal),
    [basis.value],
  );
  if (failure) return <Failed message={failure.message} />;
  if (!value) return null;
  if (!value.tags.length) {
    const title = opened.value?.labelKeys.length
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
  const figures = new Figures(value, view.value);
  return (
    <div class="document" tabIndex={-1} data-primary>
      {value.tags.map((tag) => (
        <Label key={tag.key} tag={tag} figures={figures} />
      ))}
    </div>
  );
}
