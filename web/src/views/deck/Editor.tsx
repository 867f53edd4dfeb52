// The deck's panel: its cards as a table or as text, and what the engine says of the list.
//
// Keys: "deck.edit" is "text" to edit it as text.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useKey } from "../../address";
import type { Diagnostic } from "../../engine/protocol";
import { Panel, Segments } from "../../ui/controls";
import { JobStatus, Notice } from "../../ui/JobStatus";
import { DeckTable } from "./DeckTable";
import { EMPTY, inZone, listText, total } from "./list";
import { counted } from "./parts";
import { Export, Import, type Outcome } from "./Transfer";
import type { DeckState } from "./useDeck";

const MODES = [
  ["table", "Table"],
  ["text", "Text"],
] as const;

/** Unknown cards are named together, since a deck may have dozens. */
function otherWarnings(warnings: Diagnostic[] = []): Diagnostic[] {
  return warnings.filter(({ message }) => !message.startsWith("unknown card '"));
}

function UnknownCards({ state }: { state: DeckState }): JSX.Element | null {
  const names = [...new Set(state.overview.answer?.unknown?.map(({ name }) => name))];
  if (!names.length) return null;
  const message = `Not in the card data: ${names.join("; ")}`;
  const hint = "They stay in the deck and are counted by name, but have no type, colour or cost.";
  return <Notice tone="warning" diagnostic={{ message, hint }} />;
}

function OutcomeNotices(props: { outcome: Outcome; onClose: () => void }): JSX.Element | null {
  const { done, error, warnings } = props.outcome;
  if (!done && !error) return null;
  return (
    <div class="stack deck-outcome">
      {done && <Notice tone="info" diagnostic={done} />}
      {error && <Notice tone="error" diagnostic={error} />}
      {otherWarnings(warnings).map((warning, index) => (
        <Notice key={index} tone="warning" diagnostic={warning} />
      ))}
      <button type="button" class="quiet" aria-label="Dismiss" onClick={props.onClose}>
        ×
      </button>
    </div>
  );
}

function ListText({ state }: { state: DeckState }): JSX.Element {
  return (
    <textarea
      aria-label="Deck list"
      placeholder={"Paste a list in any usual format, or type lines such as\n4 Island"}
      rows={14}
      spellcheck={false}
      value={state.list}
      onInput={(event) => state.setList(event.currentTarget.value)}
    />
  );
}

function Cards({ state }: { state: DeckState }): JSX.Element {
  const { deck, list, isCurrent } = state;
  if (isCurrent && !deck.entries.length)
    return (
      <p class="deck-empty">
        Add cards from the search, import a file, or paste a list under Text.
      </p>
    );
  return (
    <>
      <DeckTable state={state} />
      {isCurrent && listText(deck).trim() !== list.trim() && (
        <p class="muted deck-note">
          A change here rewrites the text with only these cards, without comments or printings.
        </p>
      )}
    </>
  );
}

export function Editor({ state }: { state: DeckState }): JSX.Element {
  const [chosen, setMode] = useKey("deck.edit", "table");
  const [outcome, setOutcome] = useState<Outcome>({});
  const { deck, overview } = state;
  const isUnread = !state.isCurrent && overview.error !== undefined;
  const mode = isUnread ? "text" : chosen;
  const actions = (
    <>
      {!isUnread && <span class="badge">{counted(total(inZone(deck, "main")), "card")}</span>}
      <Segments label="Edit as" value={mode} choices={MODES} onChange={setMode} />
    </>
  );
  return (
    <Panel title={deck.title ?? "Your deck"} class="deck-editor" actions={actions}>
      <div class="row">
        <button type="button" onClick={() => state.open(EMPTY)}>
          New
        </button>
        <Import state={state} onOutcome={setOutcome} />
        <Export state={state} onOutcome={setOutcome} />
        <button type="button" disabled={!state.undo} onClick={state.undo}>
          Undo
        </button>
      </div>
      <OutcomeNotices outcome={outcome} onClose={() => setOutcome({})} />
      {mode === "text" ? (
        <div class="stack" onFocusIn={() => setMode("text")}>
          <ListText state={state} />
        </div>
      ) : (
        <Cards state={state} />
      )}
      <UnknownCards state={state} />
      <JobStatus job={{ ...overview, warnings: otherWarnings(overview.warnings) }} />
    </Panel>
  );
}
