import { countOf, formatPercent } from "../../shared/format";
import { Figures } from "../format/figures";
import { splitName } from "../format/names";
import { query } from "../requests/host";
import { useQuery } from "../requests/use-query";
import { basis, changeView, view } from "../state/state";

/** Under this share, idle time hides nothing, and the switch is only in the filter editor. */
const NOTABLE_SHARE = 0.1;
const NAMED_PLACES = 3;

/** The switch that leaves idle threads out, with what it leaves out. */
export function IdleBar() {
  const { value: idle } = useQuery(
    (signal) => query("view/idle", { view: view.value }, signal),
    [basis.value],
  );
  const { dropIdle = false } = view.value;
  if (!idle || (!dropIdle && idle.share < NOTABLE_SHARE)) return null;
  const figures = new Figures(idle, view.value);
  const names = idle.places.map(({ name }) => {
    // A method's name, such as `get`, says little without its class.
    const [scope, own] = splitName(name);
    return splitName(scope)[1] + own;
  });
  const more = names.length > NAMED_PLACES ? ` and ${names.length - NAMED_PLACES} more` : "";
  const threads = idle.threadCount ? countOf(idle.threadCount, "thread") : "threads";
  const text = names.length
    ? `${figures.amount(idle.cost)} (${formatPercent(idle.share, 1)}) ${dropIdle ? "is left out: " : "is "}` +
      `${threads} waiting for work in ${names.slice(0, NAMED_PLACES).join(", ")}${more}`
    : "No thread is idle in a pool or a loop that Emberline knows";
  const all = idle.places.map(({ name, cost }) => `${figures.amount(cost)} in ${name}`);
  return (
    <div class="bar idle-bar" role="group" aria-label="Idle threads">
      <label>
        <input
          type="checkbox"
          checked={dropIdle}
          onChange={() => changeView({ dropIdle: !dropIdle })}
        />
        Leave out idle threads
      </label>
      <span class="muted ellipsis" title={all.join("\n")}>
        {text}
      </span>
    </div>
  );
}
