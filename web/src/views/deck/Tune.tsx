// The same question for each count of one card, and a way to take one of the counts.
//
// Keys: "deck.vary" is the card, "deck.from" and "deck.to" its counts, and "deck.goal" is "want" to
// compare the want's chance instead of casting.
import type { JSX } from "preact";
import { update, useKey } from "../../address";
import type { Option } from "../../engine/protocol";
import { useAnswer } from "../../engine/useAnswer";
import { Field, Segments, Select } from "../../ui/controls";
import type { Chance, DeckAnswer, Variant } from "./answers";
import { countOf, type Deck, inZone, total, withCount } from "./list";
import { ChanceChart, NotModelled, Percent } from "./parts";
import { Answer, useMulligans, useWant } from "./questions";
import { type DeckState, LIST_FILE } from "./useDeck";
import { usePinnedKey, usualCard } from "./usual";

const REACH = 3;

const GOALS = [
  ["casting", "Casting on curve"],
  ["want", "What I want to draw"],
] as const;

interface Line {
  name: string;
  /** By variant; missing where it has none of the spell. */
  chances: (Chance | undefined)[];
}

function varies({ chances }: Line): boolean {
  return chances.some((chance) => chance?.probability !== chances[0]?.probability);
}

/** The spells that the count makes no difference to come last. */
function linesOf({ want, variants = [], casting = [] }: Partial<DeckAnswer>): Line[] {
  if (want) return [{ name: "Chance", chances: variants as Chance[] }];
  const lines = casting.flatMap(({ name, by_variant }) =>
    by_variant ? { name, chances: by_variant.map((one) => one?.payable) } : [],
  );
  return lines.sort((a, b) => Number(varies(b)) - Number(varies(a)));
}

function withVariant(deck: Deck, name: string, { count, trades }: Variant): Deck {
  return [{ name, count }, ...trades].reduce(
    (next, card) => withCount(next, card.name, "main", card.count),
    deck,
  );
}

function Cell({ chance, now }: { chance?: Chance; now?: Chance }): JSX.Element {
  const points = chance && now ? 100 * (chance.share - now.share) : 0;
  const tint = `color-mix(in srgb, var(${points > 0 ? "--good" : "--bad"}) ${Math.min(24, 1.2 * Math.abs(points))}%, transparent)`;
  return (
    <td class="number" style={{ background: tint }}>
      {chance && <Percent chance={chance} />}
      <small class="deck-change">
        {Math.abs(points) >= 0.05 && `${points > 0 ? "+" : "−"}${Math.abs(points).toFixed(1)}`}
      </small>
    </td>
  );
}

interface TableProps {
  answer: Partial<DeckAnswer>;
  deck: Deck;
  /** Absent while the answer is about an older list. */
  take?: (variant: Variant) => void;
}

function Variants({ answer, deck, take }: TableProps): JSX.Element {
  const { varied = "", variants = [] } = answer;
  const now = variants.findIndex(({ count }) => count === countOf(deck, varied, "main"));
  const size = total(inZone(deck, "main"));
  return (
    <div class="scrolls deck-variants">
      <table aria-label="Counts compared">
        <thead>
          <tr>
            <th scope="col" class="deck-name">
              {varied}
            </th>
            {variants.map((variant, index) => (
              <th key={variant.count} scope="col" class="number">
                <button
                  type="button"
                  class={index === now ? "primary" : undefined}
                  aria-label={`Play ${variant.count} ${varied}`}
                  aria-pressed={index === now}
                  onClick={() => index !== now && take?.(variant)}
                >
                  {variant.count}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr class="muted deck-note">
            <th scope="row">with</th>
            {variants.map(({ count, traded, main }, index) => (
              <td key={count} class="number">
                {index === now ? "now" : traded} {take && main !== size && `(${main} cards)`}
              </td>
            ))}
          </tr>
          {linesOf(answer).map(({ name, chances }, row) => (
            <tr key={row}>
              <th scope="row" class="deck-name">
                {name}
              </th>
              {chances.map((chance, index) => (
                <Cell key={index} chance={chance} now={chances[now]} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** No `vary` while a field is empty, or the card is gone. */
function useRange({ deck, isCurrent }: DeckState): {
  vary?: string;
  gone?: string;
  controls: JSX.Element;
} {
  const names = inZone(deck, "main").map(({ name }) => name);
  const [card] = usePinnedKey("deck.vary", usualCard(deck)?.name ?? "", isCurrent);
  const count = countOf(deck, card, "main");
  const [from, setFrom] = usePinnedKey("deck.from", `${Math.max(0, count - REACH)}`, isCurrent);
  const [to, setTo] = usePinnedKey("deck.to", `${count + REACH}`, isCurrent);
  const choose = (next: string): void =>
    update({ "deck.vary": next, "deck.from": undefined, "deck.to": undefined });
  const controls = (
    <>
      <Select
        label="Card to vary"
        value={card}
        choices={(count ? names : [...names, card]).map((name) => [name, name])}
        onChange={choose}
      />
      <Field label="From" size={3} value={from} onChange={setFrom} />
      <Field label="To" size={3} value={to} onChange={setTo} />
    </>
  );
  if (!count) return { gone: card, controls };
  const vary = from.trim() && to.trim() ? `${card}=${from.trim()}..${to.trim()}` : undefined;
  return { vary, controls };
}

export function Tune({ state }: { state: DeckState }): JSX.Element {
  const { deck } = state;
  const [goal, setGoal] = useKey("deck.goal", "casting");
  const range = useRange(state);
  const want = useWant(state);
  const mulligans = useMulligans(deck);
  const wanted: Option[] =
    goal === "want" ? [["want", want.text], ["turn", want.turn], ...mulligans.options] : [];
  const request = range.vary ? state.request([["vary", range.vary], ...wanted]) : null;
  const job = useAnswer<DeckAnswer>(request);
  const answer = job.answer ?? {};
  const { varied = "", variants = [] } = answer;
  const isFresh = state.isCurrent && job.request?.files?.[LIST_FILE] === state.list;
  const take = (variant: Variant): void => state.edit(withVariant(deck, varied, variant));
  const title = `The chance of ${answer.want ? "what you want" : "paying for a drawn spell on curve"}, for each count of ${varied}`;
  return (
    <>
      <div class="fields">
        {range.controls}
        <Segments<string> label="Compare" value={goal} choices={GOALS} onChange={setGoal} />
      </div>
      {goal === "want" && want.controls}
      {goal === "want" && mulligans.controls}
      {range.gone && (
        <p class="notice warning" role="status">
          {range.gone} is not in the deck now. Undo, add it again, or choose another card.
        </p>
      )}
      <Answer deck={deck} request={request} job={job}>
        <h3>{title}</h3>
        <Variants answer={answer} deck={deck} take={isFresh ? take : undefined} />
        <p class="deck-note">
          Press a count to put it in the deck. Small figures are points gained or lost.
        </p>
        {answer.want && (
          <ChanceChart
            label={title}
            bars={variants.map((one) => [`${one.count}`, one as Chance])}
          />
        )}
        <NotModelled text={answer.not_modelled} />
      </Answer>
    </>
  );
}
