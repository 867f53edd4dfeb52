// Finds cards to add. The engine filters and sorts, so the order is that of every match.
//
// Keys: "deck.search", "deck.type", "deck.colours", "deck.sort", "deck.limit" and "deck.into".
import type { JSX } from "preact";
import { useAddress, useKey } from "../../address";
import { type Card, COLOURS, TYPES } from "../../cards/card";
import { Mana } from "../../cards/Mana";
import { type Request, switched } from "../../engine/protocol";
import { useAnswer } from "../../engine/useAnswer";
import { CommandLine } from "../../ui/CommandLine";
import { Field, Panel, Segments, Select } from "../../ui/controls";
import { JobStatus } from "../../ui/JobStatus";
import type { Zone } from "./answers";
import { added, countOf, ZONES } from "./list";
import { counted, type Order, SortHeading, useOrder } from "./parts";
import type { DeckState } from "./useDeck";

const PAGE = 25;
const EVERY_CARD = "mv>=0";
const TYPE_CHOICES = [
  ["", "Any"],
  ...TYPES.map((type) => [type.toLowerCase(), type] as const),
] as const;

/** A land has no colour, so it goes by the mana that it makes. */
function colourQuery(letter: string): string {
  return `${letter === "c" ? "c:c -t:land" : `c:${letter}`} or t:land produces:${letter}`;
}

function useQuery(): string {
  const address = useAddress();
  const type = address["deck.type"];
  const parts = [
    address["deck.search"]?.trim(),
    type && `t:${type}`,
    [...(address["deck.colours"] ?? "").toLowerCase()].map(colourQuery).join(" or "),
  ].filter((part): part is string => Boolean(part));
  if (parts.length < 2) return parts[0] ?? EVERY_CARD;
  return parts.map((part) => (/\bor\b/i.test(part) ? `(${part})` : part)).join(" ");
}

function ColourFilter(): JSX.Element {
  const [chosen, setChosen] = useKey("deck.colours");
  const flip = (letter: string): void =>
    setChosen(chosen.includes(letter) ? chosen.replace(letter, "") : chosen + letter);
  return (
    <div class="segments deck-colours" role="group" aria-label="Colours">
      {COLOURS.map(([letter, name]) => (
        <button
          key={letter}
          type="button"
          aria-label={name}
          title={`${name} cards, and lands that make ${name} mana`}
          aria-pressed={chosen.includes(letter)}
          onClick={() => flip(letter)}
        >
          <Mana text={`{${letter}}`} />
        </button>
      ))}
    </div>
  );
}

function Filters(): JSX.Element {
  const [search, setSearch] = useKey("deck.search");
  const [type, setType] = useKey("deck.type");
  return (
    <div class="fields">
      <Field
        label="Name, or Scryfall search"
        placeholder='heron, mv<=2, o:"draw a card"'
        value={search}
        onChange={setSearch}
      />
      <Select<string> label="Type" value={type} choices={TYPE_CHOICES} onChange={setType} />
      <ColourFilter />
    </div>
  );
}

function Found({ card, zone, state }: { card: Card; zone: Zone; state: DeckState }): JSX.Element {
  const { name } = card;
  const held = countOf(state.deck, name, zone);
  const add = (): void => state.edit(added(state.deck, { name, count: 1, zone, card }));
  return (
    <tr>
      <td>
        <button
          type="button"
          class="deck-add"
          aria-label={`Add ${name}`}
          disabled={!state.isCurrent}
          onClick={add}
        >
          +
        </button>
      </td>
      <th scope="row" class="deck-name">
        <span>{name}</span> {held > 0 && <span class="badge">×{held}</span>}
        <small>
          <Mana text={card.text} />
        </small>
      </th>
      <td class="deck-cost">
        <Mana text={card.mana_cost} />
      </td>
      <td class="muted deck-wide deck-note">{card.type_line}</td>
      <td class="number">{card.power}</td>
      <td class="number">{card.toughness}</td>
    </tr>
  );
}

function Headings({ order }: { order: Order }): JSX.Element {
  return (
    <thead>
      <tr>
        <th scope="col">Add</th>
        <SortHeading order={order} column="name" label="Name" />
        <SortHeading order={order} column="mv" label="Cost" />
        <SortHeading order={order} column="type" label="Type" class="deck-wide" />
        <SortHeading order={order} column="pow" label="P" title="Power" class="number" />
        <SortHeading order={order} column="tou" label="T" title="Toughness" class="number" />
      </tr>
    </thead>
  );
}

export function Search({ state }: { state: DeckState }): JSX.Element {
  const order = useOrder("deck.sort", "name");
  const [limit, setLimit] = useKey("deck.limit", `${PAGE}`);
  const [into, setInto] = useKey("deck.into");
  const zone = ZONES.find(([name]) => name === into)?.[0] ?? "main";
  const request: Request = {
    command: "cards",
    options: [
      ["query", useQuery()],
      ["sort", order.column],
      ...switched("reverse", order.isReversed),
      ["limit", limit],
    ],
    sample_cards: state.data.sample,
  };
  const job = useAnswer<{ count: number; cards: Card[] }>(state.data.ready ? request : null, 80);
  const { cards = [], count = 0 } = job.answer ?? {};
  const target = <Segments<Zone> label="Add to" value={zone} choices={ZONES} onChange={setInto} />;
  return (
    <Panel title="Add cards" class="deck-search" actions={target}>
      <Filters />
      <JobStatus job={job} />
      {count > 0 && (
        <>
          <div class="scrolls">
            <table aria-label="Cards found">
              <Headings order={order} />
              <tbody>
                {cards.map((card) => (
                  <Found key={card.name} card={card} zone={zone} state={state} />
                ))}
              </tbody>
            </table>
          </div>
          <div class="row muted">
            <span role="status">
              {cards.length < count && `${cards.length} of `}
              {counted(count, "card")}
            </span>
            {cards.length < count && (
              <button type="button" onClick={() => setLimit(`${cards.length + 2 * PAGE}`)}>
                Show more
              </button>
            )}
          </div>
        </>
      )}
      <CommandLine request={request} />
    </Panel>
  );
}
