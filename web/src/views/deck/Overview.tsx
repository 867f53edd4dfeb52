// What the library is made of, and how often each card is drawn and cast.
import type { JSX } from "preact";
import { COLOURS } from "../../cards/card";
import { Mana } from "../../cards/Mana";
import { BarChart } from "../../ui/BarChart";
import { CommandLine } from "../../ui/CommandLine";
import { Fading } from "../../ui/JobStatus";
import type { DeckAnswer, Spell } from "./answers";
import { ChanceCell, NotModelled } from "./parts";
import type { DeckState } from "./useDeck";

function Headings({ words, figures }: { words: string[]; figures: string[] }): JSX.Element {
  return (
    <thead>
      <tr>
        {[...words, ...figures].map((label, index) => (
          <th key={label} scope="col" class={index < words.length ? undefined : "number"}>
            {label}
          </th>
        ))}
      </tr>
    </thead>
  );
}

function Curve({ curve }: Pick<DeckAnswer, "curve">): JSX.Element {
  return (
    <div class="stack">
      <h3>Spells by mana value</h3>
      <BarChart
        label="Mana curve"
        categories={curve.map((bar) => `${bar.mana_value}`)}
        series={[{ name: "Spells", values: curve.map((bar) => bar.cards) }]}
        format={(cards) => (Number.isInteger(cards) ? `${cards}` : "")}
      />
    </div>
  );
}

function Makeup({ colours, types }: Pick<DeckAnswer, "colours" | "types">): JSX.Element {
  return (
    <div class="stack">
      <table aria-label="Colour sources">
        <Headings words={["Colour"]} figures={["Spells", "Lands"]} />
        <tbody>
          {colours.map(({ colour, spells, lands }) => (
            <tr key={colour}>
              <th scope="row" class="deck-name deck-cost">
                <Mana text={`{${COLOURS.find(([, name]) => name === colour)?.[0]}}`} /> {colour}
              </th>
              <td class="number">{spells}</td>
              <td class="number">{lands}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <table aria-label="Types">
        <Headings words={["Type"]} figures={["Cards"]} />
        <tbody>
          {types.map(({ type, cards }) => (
            <tr key={type}>
              <th scope="row" class="deck-name">
                {type}
              </th>
              <td class="number">{cards}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function SpellRow({ spell }: { spell: Spell }): JSX.Element {
  const chances = [spell.enough_lands, spell.payable, spell.cast].flatMap((one) => one ?? []);
  return (
    <tr>
      <th scope="row" class="deck-name">
        {spell.name}
      </th>
      <td class="deck-cost deck-wide">
        <Mana text={spell.cost} />
      </td>
      <td class="number deck-wide">{spell.turn}</td>
      {chances.map((chance, index) => (
        <ChanceCell key={index} chance={chance} />
      ))}
      {spell.note && (
        <td colSpan={3} class="muted number">
          {spell.note}
        </td>
      )}
    </tr>
  );
}

function Casting({ spells }: { spells: Spell[] }): JSX.Element {
  return (
    <>
      <h3>Casting each spell on curve: on the turn that equals its cost</h3>
      <div class="scrolls" tabIndex={0}>
        <table aria-label="Casting on curve" class="deck-casting">
          <Headings words={["Spell", "Cost"]} figures={["Turn", "Lands", "Payable", "Cast"]} />
          <tbody>
            {spells.map((spell, index) => (
              <SpellRow key={index} spell={spell} />
            ))}
          </tbody>
        </table>
      </div>
      <p class="muted deck-note">
        <b>Lands:</b> if it is drawn, there are enough lands. <b>Payable:</b> they make the right
        colours too. <b>Cast:</b> it is drawn and payable.
      </p>
    </>
  );
}

function Drawn({ cards }: Pick<DeckAnswer, "cards">): JSX.Element {
  const turns = cards[0]?.by_turn.map(({ turn }) => `Turn ${turn}`) ?? [];
  return (
    <details>
      <summary>The chance of having drawn each card</summary>
      <div class="scrolls" tabIndex={0}>
        <table aria-label="Drawn by turn">
          <Headings words={["Card"]} figures={turns} />
          <tbody>
            {cards.map(({ name, by_turn }) => (
              <tr key={name}>
                <th scope="row" class="deck-name">
                  {name}
                </th>
                {by_turn.map((chance) => (
                  <ChanceCell key={chance.turn} chance={chance} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </details>
  );
}

export function Overview({ state }: { state: DeckState }): JSX.Element {
  const { answer, error } = state.overview;
  const { curve = [], colours = [], types = [], casting = [], cards = [] } = answer ?? {};
  return (
    <>
      <Fading job={state.overview}>
        {Boolean(answer?.unknown?.length) && (
          <p class="notice warning">
            Unknown cards have no colour or cost here, and count as no lands.
          </p>
        )}
        {answer?.types && (
          <div class="deck-makeup">
            {curve.length > 0 && <Curve curve={curve} />}
            <Makeup colours={colours} types={types} />
          </div>
        )}
        {casting.length > 0 && !error && (
          <>
            <Casting spells={casting} />
            <NotModelled text={answer?.not_modelled} />
          </>
        )}
        {cards.length > 0 && <Drawn cards={cards} />}
      </Fading>
      <CommandLine request={state.request([])} />
    </>
  );
}
