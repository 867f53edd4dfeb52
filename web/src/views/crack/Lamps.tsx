// Entries as a grid of lamps: to look at, or to click and type in.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { appendValues, type Entry, type Lamp, LAMP_TEXT, lampOf, replaceEntry } from "./entries";
import type { Mark, Marks } from "./marks";

const AFTER_CLICK: Record<Lamp, Lamp> = { off: "on", on: "unseen", unseen: "off" };
const TYPED: Record<string, Lamp> = { "1": "on", "0": "off", ".": "off", "?": "unseen" };

function lampClass(kind: string, mark?: Mark): string {
  // The class "unseen" is taken: it hides an element from sight.
  return `lamp ${kind === "unseen" ? "missed" : kind} ${mark?.tone ?? ""}`;
}

export function LampPicture(props: {
  label: string;
  values: boolean[];
  width: number;
  marks: Marks;
}): JSX.Element {
  const { label, values, width, marks } = props;
  const spoken = `${label}: ${values.map(Number).join(" ")}`;
  return (
    <div class="lamps" role="img" aria-label={spoken} style={{ "--width": width }}>
      {values.map((isOn, index) => (
        <span
          key={index}
          class={lampClass(isOn ? "on" : "off", marks.get(index))}
          title={`${index + 1}: ${isOn ? "on" : "off"}`}
        />
      ))}
    </div>
  );
}

interface GridProps {
  label: string;
  text: string;
  entries: Entry[];
  width: number;
  /** Cells to show even if they are empty. */
  least: number;
  marks: Marks;
  onChange: (text: string) => void;
}

/** Empty cells before the lamp become off. An entry that is no lamp is left as it is. */
function withLamp({ text, entries, width }: GridProps, index: number, lamp: Lamp): string {
  const entry = entries[index];
  if (entry) return lampOf(entry) ? replaceEntry(text, entry, LAMP_TEXT[lamp]) : text;
  const offs = Array<string>(index - entries.length).fill(LAMP_TEXT.off);
  return appendValues(text, entries.length, [...offs, LAMP_TEXT[lamp]], width);
}

function withoutLamp({ text, entries }: GridProps, index: number): string {
  const entry = entries[index];
  return entry && lampOf(entry) ? replaceEntry(text, entry) : text;
}

function moved(
  event: KeyboardEvent,
  at: number,
  { width, entries }: GridProps,
): number | undefined {
  const rowStart = at - (at % width);
  return {
    ArrowLeft: at - 1,
    ArrowRight: at + 1,
    ArrowUp: at - width,
    ArrowDown: at + width,
    Home: event.ctrlKey ? 0 : rowStart,
    End: event.ctrlKey ? entries.length : rowStart + width - 1,
  }[event.key];
}

function Cell(props: { index: number; entry?: Entry; mark?: Mark; isCursor: boolean }) {
  const { index, entry, mark } = props;
  const kind = entry ? (lampOf(entry) ?? "other") : "empty";
  const name = `${index + 1}: ${kind === "other" ? entry?.text : kind}`;
  const label = mark ? `${name}, ${mark.note}` : name;
  return (
    <button
      type="button"
      class={lampClass(kind, mark)}
      tabIndex={props.isCursor ? 0 : -1}
      data-index={index}
      aria-label={label}
      title={label}
    />
  );
}

/** Adds at the end, for those with no keyboard. */
function Keypad(props: GridProps): JSX.Element {
  const { entries, width, onChange } = props;
  const add = (lamp: Lamp, index = entries.length) => onChange(withLamp(props, index, lamp));
  const rowEnd = entries.length - (entries.length % width) + width - 1;
  return (
    <div class="row keypad" role="group" aria-label={`Add to ${props.label}`}>
      <span class="muted hint">Add</span>
      {(["on", "off", "unseen"] as const).map((lamp) => (
        <button key={lamp} type="button" aria-label={`Add ${lamp}`} onClick={() => add(lamp)}>
          <span class={lampClass(lamp)} aria-hidden="true" /> {lamp}
        </button>
      ))}
      <button type="button" onClick={() => add("off", rowEnd)}>
        rest of row off
      </button>
      <button
        type="button"
        aria-label="Erase the last"
        disabled={!entries.length}
        onClick={() => onChange(withoutLamp(props, entries.length - 1))}
      >
        Erase
      </button>
    </div>
  );
}

export function LampGrid(props: GridProps): JSX.Element {
  const { entries, width, marks, onChange } = props;
  const cells = Math.ceil(Math.max(entries.length + 1, props.least) / width) * width;
  const [wanted, setCursor] = useState<number>();
  const cursor = Math.min(wanted ?? entries.length, cells - 1);
  const grid = useRef<HTMLDivElement>(null);
  const follows = useRef(false);
  useLayoutEffect(() => {
    if (follows.current) (grid.current?.children[cursor] as HTMLElement | undefined)?.focus();
    follows.current = false;
  });
  const indexOf = (event: Event): number => Number((event.target as HTMLElement).dataset.index);
  const act = (text: string, to: number): void => {
    follows.current = true;
    setCursor(to);
    if (text !== props.text) onChange(text);
  };
  const click = (event: MouseEvent): void => {
    const at = indexOf(event);
    const lamp = (entries[at] && lampOf(entries[at])) ?? "off";
    if (at >= 0) act(withLamp(props, at, AFTER_CLICK[lamp]), at);
  };
  const press = (event: KeyboardEvent): void => {
    const at = indexOf(event);
    const lamp = event.ctrlKey || event.metaKey ? undefined : TYPED[event.key];
    const to = event.altKey ? undefined : moved(event, at, props);
    const previous = Math.min(at, entries.length) - 1;
    if (lamp) act(withLamp(props, at, lamp), at + 1);
    else if (event.key === "Delete") act(withoutLamp(props, at), at);
    else if (event.key === "Backspace") act(withoutLamp(props, previous), Math.max(previous, 0));
    else if (to !== undefined) act(props.text, to >= 0 && to < cells ? to : at);
    else return;
    event.preventDefault();
  };
  return (
    <>
      <div
        ref={grid}
        class="lamps"
        role="group"
        aria-label={props.label}
        style={{ "--width": width }}
        onClick={click}
        onKeyDown={press}
      >
        {Array.from({ length: cells }, (_, index) => (
          <Cell
            key={index}
            index={index}
            entry={entries[index]}
            mark={marks.get(index)}
            isCursor={index === cursor}
          />
        ))}
      </div>
      <Keypad {...props} />
    </>
  );
}
