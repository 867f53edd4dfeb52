import type { JSX } from "preact";
import { update } from "../../address";
import { EMPTY } from "./list";
import type { DeckState } from "./useDeck";

/** Says whose cards these are, and how to get real ones. */
export function CardDataNote({ state }: { state: DeckState }): JSX.Element | null {
  const { ready, sample, source } = state.data;
  const file = source?.split("/").pop();
  if (!ready || (!sample && !source)) return null;
  // Running a command line that the page showed makes the samples the remembered data.
  if (!source || file === "invented_cards.jsonl")
    return (
      <p class="notice">
        These cards are invented samples. For real ones, download “Oracle Cards” from
        scryfall.com/docs/api/bulk-data and start <code>unroll serve --cards FILE</code> once.
      </p>
    );
  if (sample)
    return (
      <p class="notice row">
        This deck uses invented sample cards, not those of {file}.
        <button type="button" onClick={() => state.open(EMPTY)}>
          Start a deck with my cards
        </button>
      </p>
    );
  return (
    <p class="muted row">
      Cards from {file}.
      <button type="button" class="quiet" onClick={() => update({ cards: "sample" })}>
        Use the invented samples
      </button>
    </p>
  );
}
