// Deck files in and out. The engine reads and writes them all.
//
// Keys: "deck.format" is the format to export.
import type { JSX } from "preact";
import { useKey } from "../../address";
import { ask } from "../../engine/ask";
import { download, upload } from "../../engine/files";
import type { Diagnostic, Failure } from "../../engine/protocol";
import { OpenButton } from "../../ui/OpenButton";
import type { DeckAnswer } from "./answers";
import { total } from "./list";
import { counted } from "./parts";
import { deckOf, type DeckState } from "./useDeck";

/** What came of an import or an export. */
export interface Outcome {
  done?: Diagnostic;
  error?: Diagnostic;
  warnings?: Diagnostic[];
}

interface Props {
  state: DeckState;
  onOutcome: (outcome: Outcome) => void;
}

const FORMATS = [
  { format: "arena", label: "MTG Arena", ending: "txt" },
  { format: "mtgo", label: "MTGO text", ending: "txt" },
  { format: "dek", label: "MTGO .dek", ending: "dek" },
  { format: "forge", label: "Forge", ending: "dck" },
  { format: "xmage", label: "XMage", ending: "dck" },
  { format: "cockatrice", label: "Cockatrice", ending: "cod" },
  { format: "csv", label: "CSV", ending: "csv" },
] as const;

function safeName(text: string): string {
  return text
    .replace(/[^\p{L}\p{N}.]+/gu, "-")
    .slice(-60)
    .replace(/^[-.]+|[-.]+$/g, "");
}

async function importFile(state: DeckState, file: File): Promise<Outcome> {
  const name = safeName(file.name) || "import";
  const { answer, error, warnings } = await ask<DeckAnswer>({
    command: "deck",
    options: [["file", name]],
    files: { [name]: await upload(file) },
    sample_cards: state.data.sample && state.data.source === null,
  });
  const deck = deckOf(answer);
  if (!deck) return { error, warnings };
  state.open(deck);
  const message = `Read ${counted(total(deck.entries), "card")} from ${file.name} (${answer?.format}).`;
  return { done: { message, hint: "Printings and comments are not kept." }, warnings };
}

async function exportFile(state: DeckState, to: (typeof FORMATS)[number]): Promise<Outcome> {
  const name = `${safeName(state.deck.title ?? "") || "deck"}-${to.format}.${to.ending}`;
  const request = state.request([
    ["o", name],
    ["format", to.format],
  ]);
  if (!request) return { error: { message: "there are no cards in the main deck" } };
  const { file, error } = await ask(request);
  if (file) download(name, file);
  return { error };
}

export function Import({ state, onOutcome }: Props): JSX.Element {
  const read = (file: File): void =>
    void importFile(state, file).then(onOutcome, ({ message }: Failure) =>
      onOutcome({ error: { message: `cannot read ${file.name}: ${message}` } }),
    );
  return <OpenButton label="Import…" onOpen={read} />;
}

export function Export({ state, onOutcome }: Props): JSX.Element {
  const [format, setFormat] = useKey("deck.format");
  const chosen = FORMATS.find((one) => one.format === format) ?? FORMATS[0];
  return (
    <div class="deck-joined">
      <button type="button" onClick={() => void exportFile(state, chosen).then(onOutcome)}>
        Export
      </button>
      <select
        aria-label="Format"
        value={chosen.format}
        onChange={(event) => setFormat(event.currentTarget.value)}
      >
        {FORMATS.map((one) => (
          <option key={one.format} value={one.format}>
            {one.label}
          </option>
        ))}
      </select>
    </div>
  );
}
