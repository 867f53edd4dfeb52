// A deck beside what the engine says of it.
//
// Keys: "deck.tab" is the question that is shown.
import "./deck.css";
import type { JSX } from "preact";
import { useKey } from "../../address";
import { Panel, Segments, Toggle } from "../../ui/controls";
import { CardDataNote } from "./CardDataNote";
import { LandDrops, WantChances } from "./Chances";
import { Editor } from "./Editor";
import { inZone } from "./list";
import { Overview } from "./Overview";
import { SampleHand } from "./SampleHand";
import { Search } from "./Search";
import { Tune } from "./Tune";
import { type DeckState, useDeck } from "./useDeck";

const TABS = [
  { name: "overview", label: "Overview", Body: Overview },
  { name: "lands", label: "Land drops", Body: LandDrops },
  { name: "want", label: "Will I draw…?", Body: WantChances },
  { name: "tune", label: "Tune a count", Body: Tune },
  { name: "hand", label: "Sample hand", Body: SampleHand },
] as const;

const SIDES = [
  ["play", "On the play"],
  ["draw", "On the draw"],
] as const;

function Settings(): JSX.Element {
  const [side, setSide] = useKey("deck.side", "play");
  const [exact, setExact] = useKey("deck.exact");
  return (
    <>
      <Toggle label="Fractions" value={Boolean(exact)} onChange={(on) => setExact(on ? "1" : "")} />
      <Segments<string> label="Who starts" value={side} choices={SIDES} onChange={setSide} />
    </>
  );
}

function Analysis({ state }: { state: DeckState }): JSX.Element {
  const [name, setName] = useKey("deck.tab");
  const tab = TABS.find((one) => one.name === name) ?? TABS[0];
  const choices = TABS.map((one) => [one.name, one.label] as const);
  return (
    <Panel title="Odds" class="deck-analysis" actions={<Settings />}>
      <Segments<string> label="Question" value={tab.name} choices={choices} onChange={setName} />
      {inZone(state.deck, "main").length > 0 ? (
        <tab.Body state={state} />
      ) : (
        <p class="deck-empty">The odds appear here once the deck has cards that can be read.</p>
      )}
    </Panel>
  );
}

export function DeckView(): JSX.Element {
  const state = useDeck();
  return (
    <div class="deck-view">
      <CardDataNote state={state} />
      <div class="deck-layout">
        <Editor state={state} />
        <Search state={state} />
        <Analysis state={state} />
      </div>
    </div>
  );
}
