import { sideNames } from "../../shared/inputs";
import { Icon, Select, ToolButton } from "../components/controls";
import { call, query } from "../requests/host";
import { useQuery } from "../requests/use-query";
import * as state from "../state/state";
import { figures } from "../state/summary";
import { wholeText } from "./whole";

/** Shows both sides of a comparison and its options. It renders nothing without baseline inputs. */
export function CompareBar() {
  const inputs = state.inputs.value;
  const { value: root } = useQuery(
    async (signal) =>
      inputs.base?.length ? query("view/box", { view: state.view.value }, signal) : undefined,
    [state.basis.value],
  );
  if (!inputs.base?.length) return null;
  const { before, after } = sideNames(inputs);
  const printer = figures.value;
  const load = (change: object) => void call("load", change).catch(state.showError);
  return (
    <div class="bar compare-bar" role="group" aria-label="Comparison">
      <div class="sides">
        <span class="ellipsis" title={`Baseline: ${inputs.base.join(", ")}`}>
          {before}
        </span>
        <span class="muted">{root?.before && printer?.amount(root.before.total)}</span>
        <Icon name="arrow-right" />
        <span class="ellipsis" title={inputs.sources.join(", ")}>
          {after}
        </span>
        <span class="muted">{root?.after && printer?.amount(root.after.total)}</span>
      </div>
      <div class="change">
        {root && printer && (
          <>
            <b class={printer.trend(root.total, root.judged?.total)}>{printer.cost(root.total)}</b>{" "}
            <span class="muted">
              ({printer.share(root.total)} of {wholeText.value})
            </span>
          </>
        )}
      </div>
      <div class="compare-options">
        <ToolButton
          icon="arrow-swap"
          label="Swap before and after"
          onClick={() => load({ swap: true })}
        >
          Swap
        </ToolButton>
        <ToolButton
          icon="law"
          label="Normalize to the baseline's total"
          pressed={inputs.normalize === true}
          onClick={() => load({ normalize: !inputs.normalize })}
        >
          Normalize
        </ToolButton>
        {!inputs.asRuns && (
          <Select
            label="What percentages are of"
            value={inputs.baseMode ?? "diff"}
            choices={[
              ["diff", "% of baseline"],
              ["subtract", "% of difference"],
            ]}
            onChange={(baseMode) => load({ baseMode })}
          />
        )}
      </div>
    </div>
  );
}
