// Asks what was seen on a square.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { cellAt, type Grid, gridsOf, type MapAnswer } from "./answer";
import type { Point } from "./area";
import { canHold, isSameSight, type Mark, setMarks } from "./marks";

interface EntryProps {
  grid: Grid;
  seen: string | undefined;
  shown: string;
  onEnter: (value: string) => void;
}

function Truth({ grid, seen, onEnter }: EntryProps): JSX.Element {
  return (
    <>
      {["true", "false"].map((value) => (
        <button
          key={value}
          type="button"
          class={seen === value ? "primary" : undefined}
          aria-label={`${grid.expr} is ${value}`}
          onClick={() => onEnter(value)}
        >
          {value === "true" ? "Yes" : "No"}
        </button>
      ))}
    </>
  );
}

function Entry({ grid, seen, shown, onEnter }: EntryProps): JSX.Element {
  const [value, setValue] = useState(seen ?? shown);
  const { enumerators } = grid.traits;
  const shared = {
    "aria-label": grid.expr,
    value,
    onInput: (event: { currentTarget: { value: string } }) => setValue(event.currentTarget.value),
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    onEnter(value.trim());
  };
  return (
    <form onSubmit={submit}>
      {enumerators ? (
        <select {...shared}>
          {enumerators.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      ) : (
        <input type="text" size={8} {...shared} onFocus={(event) => event.currentTarget.select()} />
      )}
      <button type="submit" disabled={!canHold(grid.traits, value.trim())}>
        Mark
      </button>
    </form>
  );
}

interface Props {
  map: MapAnswer;
  square: Point;
  marks: Mark[];
  onClose: () => void;
}

export function MarkForm({ map, square, marks, onClose }: Props): JSX.Element {
  const { x, y } = square;
  const form = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const first = form.current?.querySelector<HTMLElement>("li :is(button, input, select)");
    first?.focus({ preventScroll: true });
  }, [x, y]);
  const finish = (next: Mark[]): void => {
    setMarks(next);
    onClose();
  };
  const elsewhere = marks.filter((mark) => mark.x !== x || mark.y !== y);
  const row = (grid: Grid): JSX.Element => {
    const sight = { x, y, expr: grid.expr };
    const others = marks.filter((mark) => !isSameSight(mark, sight));
    const Input = grid.traits.kind === "bool" ? Truth : Entry;
    return (
      <li key={`${x} ${y} ${grid.expr}`}>
        <code>{grid.expr}</code>
        <Input
          grid={grid}
          seen={marks.find((mark) => isSameSight(mark, sight))?.value}
          shown={String(cellAt(map, grid, x, y) ?? "")}
          onEnter={(value) => finish([...others, { ...sight, value }])}
        />
      </li>
    );
  };
  return (
    <div
      ref={form}
      class="map-form"
      role="dialog"
      aria-label="Mark a square"
      onKeyDown={(event) => event.key === "Escape" && onClose()}
    >
      <header>
        <strong>{`What did you see at (${x}, ${y})?`}</strong>
        <button type="button" class="quiet" aria-label="Close" onClick={onClose}>
          ×
        </button>
      </header>
      <ul>{gridsOf(map).map(row)}</ul>
      {elsewhere.length < marks.length && (
        <button type="button" class="quiet" onClick={() => finish(elsewhere)}>
          Unmark this square
        </button>
      )}
    </div>
  );
}
