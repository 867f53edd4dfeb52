// What was seen: its expression, its entries as lamps or text, and what is unknown.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type Address, navigate, update, useAddress } from "../../address";
import { readText } from "../../engine/files";
import type { Failure } from "../../engine/protocol";
import { SPACE_KEYS, SpaceFields } from "../../model/space";
import { Field, Panel, Segments, Toggle } from "../../ui/controls";
import { valueText } from "../../ui/format";
import { Notice } from "../../ui/JobStatus";
import { OpenButton } from "../../ui/OpenButton";
import { type Entry, entryAt, findEntries, lampOf, MOST_ENTRIES } from "./entries";
import { LampGrid } from "./Lamps";
import { bindKey, usualWidth, wantsLamps, widthOf } from "./keys";
import { MarkedText } from "./MarkedText";
import type { Mark, Marks } from "./marks";
import { type Crack, isInObservations } from "./question";
import { Suggestions } from "./Start";

const OPTION_KEYS = [...SPACE_KEYS, "errors", "column", "exhaustive"];
const INPUTS = [
  ["lamps", "Lamps"],
  ["text", "Text"],
] as const;

const VALUES_HINT = "3 1 4 1 5\n? is a value that you missed\nskip 0..200 is a gap";
const EVENTS_HINT = "One event a line, such as\nnextInt(6) == 3\n12 x nextFloat() > 0.9";

/** An entry's number is trusted only if the engine counted the entries as this page does. */
function marksOf({ job, standing, solutions }: Crack, text: string, entries: Entry[]): Marks {
  const marks = new Map<number, Mark>();
  const { error } = job;
  if (job.state === "done" && !standing && error && isInObservations(error)) {
    const index = entryAt(text, entries, error.line ?? 1, error.column ?? 1);
    marks.set(index, { tone: "bad", note: error.message });
  }
  if (standing?.entries !== entries.length) return marks;
  if (standing.culprit)
    marks.set(standing.culprit - 1, { tone: "bad", note: "the first that nothing fits" });
  for (const { entry, got } of (standing.count === 1 && solutions[0]?.corrections) || [])
    marks.set(entry - 1, { tone: "corrected", note: `but the game gave ${valueText(got)}` });
  return marks;
}

function whyNoLamps(address: Address, entries: Entry[] | undefined): string | undefined {
  if (!address["crack.of"]?.trim())
    return "Lamps need an expression that is true or false, such as dropper(8) == 7.";
  if (address["crack.column"]?.trim()) return "A spreadsheet is shown as text.";
  return entries ? undefined : `Over ${MOST_ENTRIES} entries are shown as text.`;
}

function Entries({ crack }: { crack: Crack }): JSX.Element {
  const address = useAddress();
  const { value: text, onChange } = bindKey(address, "saw");
  const hasValues = Boolean(address["crack.of"]?.trim());
  const found = findEntries(text, hasValues ? "values" : "events");
  const entries = found ?? [];
  const marks = marksOf(crack, text, entries);
  const shared = { label: "Observations", text, entries, marks, onChange };
  const obstacle = whyNoLamps(address, found);
  if (!wantsLamps(address) || obstacle)
    return (
      <>
        <MarkedText {...shared} placeholder={hasValues ? VALUES_HINT : EVENTS_HINT} />
        {wantsLamps(address) && <p class="muted">{obstacle}</p>}
      </>
    );
  const width = widthOf(address);
  return (
    <>
      <LampGrid {...shared} width={width} least={4 * width} />
      <p class="muted hint">
        Click a lamp to change it, or type <kbd>1</kbd> <kbd>0</kbd> <kbd>?</kbd> and move with the
        arrows. Lamps that you pass over are off.
        {!entries.every(lampOf) && " Striped entries are not lamps; change them as text."}
      </p>
    </>
  );
}

function Options(): JSX.Element {
  const address = useAddress();
  const isUsed = OPTION_KEYS.some((name) => address[`crack.${name}`] !== undefined);
  const [wasOpened, setOpened] = useState(false);
  const isWholeState = !address["crack.within"] && !address["crack.unknown"];
  const exhaustive = bindKey(address, "exhaustive");
  return (
    <details open={isUsed || wasOpened} onToggle={(event) => setOpened(event.currentTarget.open)}>
      <summary>Seeds, wrong entries and more</summary>
      <div class="stack">
        <SpaceFields view="crack" none={isWholeState ? "Nothing known" : undefined} />
        <div class="fields">
          <Field label="Wrong entries" size={8} placeholder="0" {...bindKey(address, "errors")} />
          <Field label="Spreadsheet column" size={12} {...bindKey(address, "column")} />
          <Toggle
            label="Cover unlikely cases too"
            value={exhaustive.value !== ""}
            onChange={(isOn) => exhaustive.onChange(isOn ? "1" : "")}
          />
        </div>
      </div>
    </details>
  );
}

export function Observations({ crack }: { crack: Crack }): JSX.Element {
  const address = useAddress();
  const [error, setError] = useState<Failure>();
  // Back undoes these, since they replace all that was entered.
  const replace = (text?: string): void =>
    navigate({ ...address, "crack.saw": text, "crack.then": undefined });
  const actions = (
    <>
      <Segments
        label="Enter as"
        choices={INPUTS}
        value={wantsLamps(address) ? "lamps" : "text"}
        onChange={(input) => update({ "crack.input": input })}
      />
      <OpenButton
        label="Open…"
        onOpen={(file) =>
          void readText(file).then((read) => {
            setError(read.error);
            if (!read.error) replace(read.text);
          })
        }
      />
      <button type="button" disabled={!address["crack.saw"]} onClick={() => replace()}>
        Clear
      </button>
    </>
  );
  return (
    <Panel title="What you saw" class="observations" actions={actions}>
      <div class="fields">
        <Field label="Values of" placeholder="or none, for events" {...bindKey(address, "of")} />
        {wantsLamps(address) && (
          <Field
            label="In a row"
            size={4}
            placeholder={String(usualWidth())}
            {...bindKey(address, "width")}
          />
        )}
      </div>
      {!address["crack.of"] && !address["crack.saw"] && <Suggestions />}
      {error && <Notice diagnostic={error} tone="error" />}
      <Entries crack={crack} />
      <Options />
    </Panel>
  );
}
