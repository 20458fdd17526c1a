import { Icon } from "../components/controls";
import { query } from "../requests/host";
import { useQuery } from "../requests/use-query";
import { basis, view } from "../state/state";
import { summary } from "../state/summary";

/**
 * Says what a comparison shows, and how sure that is. Its height is fixed, so that the graph does
 * not move when the text arrives or a filter changes it.
 */
export function VerdictBar() {
  const { value: changes } = useQuery(
    (signal) => query("view/changes", { view: view.value }, signal),
    [basis.value],
  );
  const whole = summary.value?.whole;
  // The finding is asked for separately, and must not stand beside the figures of another view.
  const finding = changes?.whole?.sentence === whole?.sentence ? changes?.finding : undefined;
  const rose = (whole?.change ?? 0) > 0;
  const [icon, trend] =
    whole?.verdict !== "changed"
      ? ["dash", "muted"]
      : rose
        ? ["arrow-up", "grew"]
        : ["arrow-down", "shrank"];
  const method = whole && `${whole.sentence} ${finding ?? ""}\n\n${whole.method}`;
  return (
    <div class="bar verdict-bar" role="status" title={method}>
      <span class={trend}>{whole && <Icon name={icon} />}</span>
      <p>
        {whole?.sentence} <span class="muted">{finding}</span>
      </p>
    </div>
  );
}
