import { useSignal } from "@preact/signals";
import { Icon, ToolButton } from "../components/controls";
import { misfits } from "../state/state";

function Misfits({ text }: { text: string }) {
  const isDismissed = useSignal(false);
  if (isDismissed.value) return null;
  return (
    <div class="bar caution-bar misfit-bar" role="status">
      <Icon name="info" />
      <span class="caution grow" title={text}>
        {text}
      </span>
      <ToolButton
        icon="close"
        label="Dismiss the note"
        onClick={() => (isDismissed.value = true)}
      />
    </div>
  );
}

/** Says which parts of the view do not fit the profile, for as long as the view has them. */
export function MisfitBar() {
  const text = misfits.value.map(({ cause, effect }) => `${cause}, so ${effect}.`).join(" ");
  return text ? <Misfits key={text} text={text} /> : null;
}
