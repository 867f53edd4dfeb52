// The want and the mulligan rule, which several questions share, and the frame of an answer.
//
// Keys: "deck.want" and "deck.turn"; "deck.mulligan" is "1" for "deck.keep" and "deck.down-to".
import type { ComponentChildren, JSX } from "preact";
import { useKey } from "../../address";
import type { Option, Request } from "../../engine/protocol";
import type { Job } from "../../engine/useAnswer";
import { CommandLine } from "../../ui/CommandLine";
import { Select, Toggle } from "../../ui/controls";
import { Fading, JobStatus } from "../../ui/JobStatus";
import type { DeckAnswer } from "./answers";
import { kindsOf } from "./clauses";
import { Condition } from "./Condition";
import type { Deck } from "./list";
import { counted, numbers, Percent } from "./parts";
import { type DeckState, LIST_FILE } from "./useDeck";
import { usePinnedKey, usualWant } from "./usual";

const USUAL_KEEP = 'count("t:land") >= 2 && count("t:land") <= 5';

/** A setting, with the controls that change it. */
interface Want {
  text: string;
  turn: string;
  controls: JSX.Element;
}

export function useWant({ deck, isCurrent }: DeckState): Want {
  const [text, setText] = usePinnedKey("deck.want", usualWant(deck), isCurrent);
  const [turn, setTurn] = useKey("deck.turn", "7");
  const controls = (
    <>
      <Condition legend="I want to have drawn" deck={deck} text={text} onChange={setText} />
      <div class="fields deck-inline">
        <Select label="By turn" value={turn} choices={numbers(1, 10)} onChange={setTurn} />
      </div>
    </>
  );
  return { text, turn, controls };
}

export function useMulligans(deck: Deck): { options: Option[]; controls: JSX.Element } {
  const [isOn, setOn] = useKey("deck.mulligan");
  const [keep, setKeep] = useKey("deck.keep", USUAL_KEEP);
  const [least, setLeast] = useKey("deck.down-to", "5");
  const controls = (
    <>
      <div class="fields deck-inline">
        <Toggle
          label="Take mulligans"
          value={Boolean(isOn)}
          onChange={(on) => setOn(on ? "1" : "")}
        />
        {isOn && (
          <Select
            label="Keep any hand of"
            value={least}
            choices={numbers(1, 7)}
            onChange={setLeast}
          />
        )}
      </div>
      {isOn && (
        <Condition legend="Keep seven cards with" deck={deck} text={keep} onChange={setKeep} />
      )}
    </>
  );
  const options: Option[] = [
    ["keep", keep],
    ["down-to", least],
  ];
  return { options: isOn && keep.trim() ? options : [], controls };
}

/** What was counted and how mulligans went, so that the figure can be trusted. */
function Basis({ answer, deck }: { answer: Partial<DeckAnswer>; deck: Deck }): JSX.Element {
  const labels = new Map(kindsOf(deck));
  return (
    <ul class="muted deck-note deck-basis">
      {answer.mulligans && (
        <li>
          You start with{" "}
          {answer.mulligans.map((kept, index) => (
            <span key={kept.hand}>
              {index > 0 && ", "}
              {counted(kept.hand, "card")} in <Percent chance={kept} />
            </span>
          ))}{" "}
          of games.
        </li>
      )}
      {answer.bottom && <li>After a mulligan, these go to the bottom: {answer.bottom}.</li>}
      {answer.groups?.map(({ query, names, cards }) => (
        <li key={query}>
          Counted as “{labels.get(query) ?? query}”: {counted(cards, "card")}
          {names.length > 0 && names.join() !== query && ` (${names.join("; ")})`}
        </li>
      ))}
    </ul>
  );
}

interface AnswerProps {
  deck: Deck;
  request: Request | null;
  job: Job<DeckAnswer>;
  children: ComponentChildren;
}

/** Warnings about the list itself stand beside the list. */
export function Answer({ deck, request, job, children }: AnswerProps): JSX.Element {
  const warnings = job.warnings.filter(({ file }) => file !== LIST_FILE);
  return (
    <>
      <JobStatus job={{ ...job, warnings }} />
      {job.answer && !job.error && (
        <Fading job={job}>
          {children}
          <Basis answer={job.answer} deck={deck} />
        </Fading>
      )}
      <CommandLine request={request} />
    </>
  );
}
