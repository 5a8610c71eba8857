import { grouped } from "../../base/wording";
import type { SessionOption } from "../../session/agent";
import { Icon } from "../controls";
import { post } from "../host";
import type { ChatState } from "../../view/to-page";

const OPTION_LABELS = { model: "Model", effort: "Reasoning effort" };

export function SettingsBar({ state: { permissions, usage, approval } }: { state: ChatState }) {
  const { name, icon, tone, planning, lines } = permissions;
  const mode = (label: string, plan: boolean) => (
    <button
      type="button"
      aria-pressed={planning === plan}
      onClick={() => planning === plan || post({ type: "setPlanning", planning: plan })}
    >
      {label}
    </button>
  );
  return (
    <div class="settings">
      <button
        type="button"
        class={`picker ${tone}`}
        aria-label={`Permissions: ${name}`}
        title={lines.join("\n")}
        onClick={() => post({ type: "pickPermissions" })}
      >
        <Icon name={icon} />
        <span>{name}</span>
        <Icon name="chevron-down" />
      </button>
      {usage && <Usage {...usage} />}
      {/* A plan that waits for its answer has a Build of its own, which means something else. */}
      {!approval?.isPlan && (
        <div class="segments" role="group" aria-label="Plan or Build">
          {mode("Plan", true)}
          {mode("Build", false)}
        </div>
      )}
    </div>
  );
}

function Usage({ used, size, cost }: NonNullable<ChatState["usage"]>) {
  const tokens = `${grouped(used)} of ${grouped(size)} tokens of context used`;
  return (
    <span class="usage" title={tokens}>
      {size > 0 && `${Math.round((used / size) * 100)}% context`}
      {size > 0 && cost && " · "}
      {cost}
    </span>
  );
}

/** The select lies unseen over its label, so that it is as narrow as its value and shows only what Droid confirmed. */
export function OptionPicker({ option: { category, value, choices } }: { option: SessionOption }) {
  const label = OPTION_LABELS[category];
  const choose = (select: HTMLSelectElement) => {
    post({ type: "setOption", category, value: select.value });
    select.value = value;
  };
  return (
    <div class={`picker ${category}`} title={label}>
      <span aria-hidden>{choices.find((choice) => choice.value === value)?.name ?? value}</span>
      <Icon name="chevron-down" />
      <select aria-label={label} value={value} onChange={({ currentTarget }) => choose(currentTarget)}>
        {choices.map((choice) => (
          <option value={choice.value} title={choice.description}>
            {choice.name}
          </option>
        ))}
      </select>
    </div>
  );
}
