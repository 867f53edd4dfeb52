// The deck's cards by zone, with their counts to change.
//
// Keys: "deck.order" is the column that they are sorted by; without it they stand as listed.
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { mainTypes } from "../../cards/card";
import { Mana } from "../../cards/Mana";
import type { Chance, Entry, Zone } from "./answers";
import { changed, type Deck, inZone, total, withCount, ZONES } from "./list";
import { type Order, Percent, SortHeading, useOrder } from "./parts";
import type { DeckState } from "./useDeck";

interface Row extends Entry {
  payable?: Chance;
  nearest?: string | null;
}

const SORT_KEYS: Record<string, ((row: Row) => string | number | undefined) | undefined> = {
  count: (row) => row.count,
  name: (row) => row.name,
  mv: (row) => row.card?.mana_value,
  type: (row) => row.card?.type_line,
  payable: (row) => row.payable?.share,
};

/** A row with nothing in the column comes last either way. */
function sorted(rows: Row[], { column, isReversed }: Order): Row[] {
  const keyOf = SORT_KEYS[column];
  if (!keyOf) return rows;
  return rows.sort((left, right) => {
    const [a, b] = [keyOf(left), keyOf(right)];
    if (a === undefined || b === undefined)
      return Number(a === undefined) - Number(b === undefined);
    const gap = typeof a === "string" ? a.localeCompare(String(b), "en") : a - Number(b);
    return isReversed ? -gap : gap;
  });
}

function rowsOf({ deck, overview: { answer } }: DeckState, zone: Zone): Row[] {
  const spells = zone === "sideboard" ? [] : answer?.casting;
  return inZone(deck, zone).map((entry) => ({
    ...entry,
    payable: spells?.find(({ name }) => name === entry.name)?.payable,
    nearest: answer?.unknown?.find(({ name }) => name === entry.name)?.nearest,
  }));
}

// A typed 0 waits for the field to be left, since it takes the row away.
function Count({ row, onChange }: { row: Row; onChange: (count: number) => void }): JSX.Element {
  const [draft, setDraft] = useState<string>();
  const type = (text: string): void => {
    const isCount = /^[1-9]\d{0,3}$/.test(text);
    setDraft(isCount ? undefined : text);
    if (isCount) onChange(Number(text));
  };
  const leave = (): void => {
    setDraft(undefined);
    if (draft === "0") onChange(0);
  };
  return (
    <div class="deck-stepper">
      <button
        type="button"
        aria-label={`One fewer ${row.name}`}
        onClick={() => onChange(row.count - 1)}
      >
        −
      </button>
      <input
        type="text"
        inputMode="numeric"
        aria-label={`Copies of ${row.name}`}
        value={draft ?? row.count}
        onInput={(event) => type(event.currentTarget.value)}
        onChange={leave}
      />
      <button
        type="button"
        aria-label={`One more ${row.name}`}
        onClick={() => onChange(row.count + 1)}
      >
        +
      </button>
    </div>
  );
}

interface RowProps {
  row: Row;
  deck: Deck;
  /** `leaves` says that the row goes away. */
  edit: (deck: Deck, leaves: boolean) => void;
}

function Name({ row, deck, edit }: RowProps): JSX.Element {
  const { name, card, nearest } = row;
  return (
    <th scope="row" class="deck-name" title={card ? `${card.type_line}\n${card.text}` : undefined}>
      <span>{name}</span> {!card && <span class="badge warning">unknown</span>}{" "}
      {!card && nearest && (
        <button type="button" onClick={() => edit(changed(deck, row, { name: nearest }), true)}>
          Change to {nearest}
        </button>
      )}
    </th>
  );
}

function closeIfLeft(event: JSX.TargetedFocusEvent<HTMLDetailsElement>): void {
  const menu = event.currentTarget;
  if (!menu.contains(event.relatedTarget as Node | null)) menu.open = false;
}

function closeOnEscape(event: JSX.TargetedKeyboardEvent<HTMLDetailsElement>): void {
  if (event.key !== "Escape") return;
  event.currentTarget.querySelector("summary")?.focus();
  event.currentTarget.open = false;
}

function Actions({ row, deck, edit }: RowProps): JSX.Element {
  const others = ZONES.filter(([zone]) => zone !== row.zone);
  const choose = (choice: string): void => {
    const zone = others.find(([name]) => name === choice)?.[0];
    if (zone) edit(changed(deck, row, { zone }), true);
    else if (choice === "remove") edit(withCount(deck, row.name, row.zone, 0), true);
  };
  const choices = [
    ...others.map(([zone, label]) => [zone, `To ${label.toLowerCase()}`] as const),
    ["remove", "Remove"] as const,
  ];
  return (
    <details class="deck-menu" onFocusOut={closeIfLeft} onKeyDown={closeOnEscape}>
      <summary aria-label={`Move or remove ${row.name}`} title="Move or remove">
        ⋯
      </summary>
      <div onMouseDown={(event) => event.preventDefault() /* The focus stays in the menu. */}>
        {choices.map(([choice, label]) => (
          <button key={choice} type="button" onClick={() => choose(choice)}>
            {label}
          </button>
        ))}
      </div>
    </details>
  );
}

function CardRow(props: RowProps): JSX.Element {
  const { row, deck, edit } = props;
  const setCount = (count: number): void =>
    edit(withCount(deck, row.name, row.zone, count), !count);
  return (
    <tr>
      <td>
        <Count row={row} onChange={setCount} />
      </td>
      <Name {...props} />
      <td class="deck-cost deck-wide">
        <Mana text={row.card?.mana_cost ?? ""} />
      </td>
      <td class="muted deck-wide">{row.card && mainTypes(row.card)}</td>
      <td class="number">{row.payable && <Percent chance={row.payable} />}</td>
      <td>
        <Actions {...props} />
      </td>
    </tr>
  );
}

function Headings({ order }: { order: Order }): JSX.Element {
  const payable = "The chance that the lands pay for it on curve, if it is drawn";
  return (
    <thead>
      <tr>
        <SortHeading order={order} column="count" label="Copies" />
        <SortHeading order={order} column="name" label="Name" />
        <SortHeading order={order} column="mv" label="Cost" class="deck-wide" />
        <SortHeading order={order} column="type" label="Type" class="deck-wide" />
        <SortHeading
          order={order}
          column="payable"
          label="Payable"
          class="number"
          title={payable}
        />
        <th scope="col" aria-label="Move or remove" />
      </tr>
    </thead>
  );
}

export function DeckTable({ state }: { state: DeckState }): JSX.Element {
  const order = useOrder("deck.order", "");
  const box = useRef<HTMLFieldSetElement>(null);
  const { deck } = state;
  const edit: RowProps["edit"] = (next, leaves) => {
    if (leaves) box.current?.focus({ preventScroll: true });
    state.edit(next);
  };
  return (
    <fieldset ref={box} class="deck-cards" tabIndex={-1} disabled={!state.isCurrent}>
      <div class="scrolls">
        <table aria-label="Cards of the deck">
          <Headings order={order} />
          {ZONES.filter(([zone]) => inZone(deck, zone).length).map(([zone, label]) => (
            <tbody key={zone} aria-label={label}>
              {zone !== "main" && (
                <tr>
                  <th scope="rowgroup" colSpan={3} class="deck-zone">
                    {label} ({total(inZone(deck, zone))})
                  </th>
                </tr>
              )}
              {sorted(rowsOf(state, zone), order).map((row) => (
                <CardRow key={row.name} row={row} deck={deck} edit={edit} />
              ))}
            </tbody>
          ))}
        </table>
      </div>
    </fieldset>
  );
}
