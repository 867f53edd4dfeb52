// A second setting of the params to put beside the sliders'. The key "odds.vs" holds it as --vs does.
import type { JSX } from "preact";
import { update, useKey } from "../../address";
import { type Param, useOutline } from "../../model/outline";
import { useModel } from "../../model/useModel";
import { Field, Select } from "../../ui/controls";
import { valueText } from "../../ui/format";

/** Each param's value on the sliders, where it is known. */
export function usePresentValues(): Record<string, string> {
  const params = useOutline()?.params.filter(({ value }) => value !== null) ?? [];
  const defaults = Object.fromEntries(params.map(({ name, value }) => [name, valueText(value)]));
  return { ...defaults, ...useModel().settings };
}

/** Names the sliders' setting and the other by the params in which they differ. */
export function namesOf(set: string, present: Record<string, string>): [string, string] {
  const pairs = set.split(/,(?=\s*[A-Za-z_][\w.[\]]*\s*=)/).map((pair) => pair.split(/\s*=\s*/));
  const changed = pairs.filter(([name = "", value]) => present[name.trim()] !== value?.trim());
  if (!changed.length) return ["Now", "Pinned"];
  const names = changed.map(([name = ""]) => name.trim());
  const now = names.map((name) => `${name}=${present[name]}`).join(", ");
  const other = changed.map((pair) => pair.join("=").trim()).join(", ");
  return [names.every((name) => name in present) ? `${now} (now)` : "Now", other];
}

function anotherValue(param: Param, present = ""): string {
  if (param.kind === "bool") return String(present !== "true" && present !== "1");
  if (param.enumerators) return param.enumerators.find((name) => name !== present) ?? present;
  if (!param.ranged) return String(Number(present) + 1);
  return (param.high === present ? param.low : param.high) ?? present;
}

export function Compare({ free }: { free: string[] }): JSX.Element | null {
  const [set, setSet] = useKey("odds.vs");
  const present = usePresentValues();
  const params = useOutline()?.params.filter(({ name, value }) => {
    return value !== null && !free.includes(name);
  });
  if (!params?.length && !set) return null;
  const pinned = Object.entries(present).filter(([name]) => !free.includes(name));
  const change = (name: string): void => {
    const param = params?.find((one) => one.name === name);
    if (param) setSet(`${name}=${anotherValue(param, present[name])}`);
  };
  const choices = (params ?? []).map(({ name }) => [name, name] as const);
  return (
    <div class="fields">
      <Field label="Compare with" placeholder="another setting" value={set} onChange={setSet} />
      {set ? (
        <button type="button" onClick={() => update({ "odds.vs": undefined })}>
          Stop comparing
        </button>
      ) : (
        <Select
          label="Change a param"
          value=""
          choices={[["", "Choose…"], ...choices]}
          onChange={change}
        />
      )}
      <button
        type="button"
        title="Keeps these odds on the chart while you move the sliders"
        onClick={() => setSet(pinned.map((pair) => pair.join("=")).join(","))}
      >
        Pin the sliders
      </button>
    </div>
  );
}
