// The model's params. Those that the view's question reads come first.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { update, useAddress } from "../address";
import { questionText } from "../gallery";
import { Panel } from "../ui/controls";
import { useOpenModel } from "./ModelProvider";
import { type Param, useOutline } from "./outline";
import { ParamControl } from "./ParamControl";
import { faultOf } from "./paramValues";
import { paramsReached } from "./reach";
import { SET, useModel } from "./useModel";

const FEW = 5;

function unset(names: string[]): void {
  update(Object.fromEntries(names.map((name) => [SET + name, undefined])));
}

/** Drops each setting that the model, as it now is, cannot take, and says so. */
function DroppedSettings(): JSX.Element | null {
  const { isCompiled, error } = useOpenModel();
  const { settings } = useModel();
  const params = useOutline()?.params;
  const [notes, setNotes] = useState<string[]>([]);
  useLayoutEffect(() => {
    if (!params || !isCompiled || error) return;
    const invalid = Object.entries(settings).flatMap(([name, text]) => {
      const param = params.find((each) => each.name === name.split(/[[.]/)[0]);
      const fault = param ? faultOf(param, text) : "not a param of this model";
      return fault ? [{ name, note: `Dropped ${name} = ${text}: it is ${fault}.` }] : [];
    });
    if (!invalid.length) return;
    setNotes(invalid.map(({ note }) => note));
    unset(invalid.map(({ name }) => name));
  }, [params, isCompiled, error, settings]);
  if (!notes.length) return null;
  return (
    <div class="notice warning dropped" role="status">
      <p>{notes.join(" ")}</p>
      <button type="button" onClick={() => setNotes([])}>
        Dismiss
      </button>
    </div>
  );
}

function useLeadingParams(): Param[] {
  const address = useAddress();
  const outline = useOutline();
  const { text = "" } = useOpenModel();
  const question = questionText(address);
  return useMemo(() => {
    if (!outline || outline.params.length <= FEW) return outline?.params ?? [];
    const reached = paramsReached(question, text, outline);
    const simple = outline.params.filter(({ value }) => value !== null);
    const read = simple.filter(({ name }) => reached.has(name));
    return read.length ? read : simple.slice(0, FEW - 1);
  }, [question, text, outline]);
}

export function Params(): JSX.Element {
  const settings = new Map(Object.entries(useModel().settings));
  const leading = useLeadingParams();
  const params = useOutline()?.params ?? [];
  const others = params.filter((param) => !leading.includes(param));
  const othersSet = others.filter(({ name }) => settings.has(name)).length;
  const rows = (some: Param[]): JSX.Element => (
    <div class="param-rows">
      {some.map((param) => (
        <ParamControl key={param.name} param={param} setting={settings.get(param.name)} />
      ))}
    </div>
  );
  const reset = (
    <button
      type="button"
      class="quiet"
      disabled={!settings.size}
      onClick={() => unset([...settings.keys()])}
    >
      Reset
    </button>
  );
  return (
    <>
      <DroppedSettings />
      {params.length > 0 && (
        <Panel title="Params" class="params" actions={reset}>
          {rows(leading)}
          {others.length > 0 && (
            <details
              onToggle={({ currentTarget }) => currentTarget.scrollIntoView({ block: "nearest" })}
            >
              <summary>
                {others.length} more{othersSet > 0 && `, ${othersSet} of them set`}
              </summary>
              {rows(others)}
            </details>
          )}
        </Panel>
      )}
    </>
  );
}
