// One param's row: its name, and the control that suits its type.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { update, updateWhileMoving } from "../address";
import { valueText } from "../ui/format";
import type { Param } from "./outline";
import { faultOf, scaleOf } from "./paramValues";
import { SET } from "./useModel";

interface Props {
  param: Param;
  text: string;
  onChange: (text: string, isMoving?: boolean) => void;
}

/** What is being typed stays in the box until it is a value that the param can take. */
function ValueBox({ param, text, onChange, label }: Props & { label: string }): JSX.Element {
  const [draft, setDraft] = useState<{ typed: string; over: string }>();
  const typed = draft?.over === text ? draft.typed : text;
  const fault = faultOf(param, typed);
  const type = (next: string): void => {
    const isValid = !faultOf(param, next);
    setDraft({ typed: next, over: isValid ? next.trim() : text });
    if (isValid) onChange(next.trim());
  };
  return (
    <>
      <input
        type="text"
        class="mono"
        aria-label={label}
        aria-invalid={fault !== null}
        size={Math.max(5, Math.min(20, Math.max(param.high?.length ?? 0, param.low?.length ?? 0)))}
        placeholder={param.value === null ? param.type : undefined}
        spellcheck={false}
        autocomplete="off"
        value={typed}
        onInput={(event) => type(event.currentTarget.value)}
        onBlur={() => setDraft(undefined)}
      />
      {fault && typed !== text && (
        <span class="fault" role="status">
          That is {fault}, so {param.name} stays {text}.
        </span>
      )}
    </>
  );
}

function Control(props: Props): JSX.Element {
  const { param, text, onChange } = props;
  if (param.kind === "bool")
    return (
      <input
        type="checkbox"
        aria-label={param.name}
        checked={text === "true" || text === "1"}
        onChange={(event) => onChange(String(event.currentTarget.checked))}
      />
    );
  if (param.kind === "enum")
    return (
      <select
        aria-label={param.name}
        value={text}
        onChange={(e) => onChange(e.currentTarget.value)}
      >
        {[...new Set([...(param.enumerators ?? []), text])].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    );
  const scale = scaleOf(param);
  if (!scale) return <ValueBox {...props} label={param.name} />;
  return (
    <>
      <input
        type="range"
        aria-label={param.name}
        aria-valuetext={text}
        title={`${param.low}..${param.high}`}
        min={scale.min}
        max={scale.max}
        value={scale.positionOf(text)}
        onInput={(event) => onChange(scale.textAt(event.currentTarget.valueAsNumber), true)}
      />
      <ValueBox {...props} label={`Value of ${param.name}`} />
    </>
  );
}

export function ParamControl({ param, setting }: { param: Param; setting?: string }): JSX.Element {
  const initial = valueText(param.value);
  const set = (text: string, isMoving = false): void =>
    (isMoving ? updateWhileMoving : update)({
      [SET + param.name]: text === initial ? undefined : text,
    });
  return (
    <div class={setting === undefined ? "param-row" : "param-row set"}>
      <code title={`${param.type} ${param.name}`}>{param.name}</code>
      <div class="control">
        <Control param={param} text={setting ?? initial} onChange={set} />
      </div>
    </div>
  );
}
