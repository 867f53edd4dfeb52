// The board as cards, and as text.
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { navigate, update, useAddress } from "../../address";
import { Panel } from "../../ui/controls";
import { Notice } from "../../ui/JobStatus";
import type { Answer, Side } from "./answer";
import { boardText, EMPTY_BOARD, swapped } from "./board";
import { Replay } from "./Replay";
import { SetUp } from "./SetUp";
import { Stepper } from "./Steps";
import type { BoardState } from "./useBoard";

// The address has to hold it.
const MOST_BYTES = 64 * 1024;

async function textOf(file: File): Promise<string> {
  if (file.size > MOST_BYTES) throw new Error("it is over 64 KiB, too large for a board");
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0] ?? 0] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

function OpenButton({ onOpen }: { onOpen: (file: File) => void }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    if (currentTarget.files?.[0]) onOpen(currentTarget.files[0]);
    currentTarget.value = "";
  };
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        Open…
      </button>
      <input ref={input} type="file" hidden onChange={take} />
    </>
  );
}

function TextEditor({ state }: { state: BoardState }): JSX.Element {
  // Text that cannot be read opens this by itself. It must not close as the text is mended.
  const type = (text: string): void => {
    update({ "combat.text": "on" });
    state.setText(text);
  };
  return (
    <label class="field combat-text">
      <span>
        A creature a line, as in <code>2x Ogre 3/3 trample, tapped</code>. A change to the cards
        below writes this anew, without its comments.
      </span>
      <textarea
        aria-label="Board as text"
        rows={12}
        spellcheck={false}
        autocapitalize="off"
        value={state.text}
        onInput={(event) => type(event.currentTarget.value)}
      />
    </label>
  );
}

interface Props {
  state: BoardState;
  advised: Side;
  /** Only if it is about this very board. */
  answer?: Answer;
  step: number;
  onStep: (step: number) => void;
}

export function BoardPanel({ state, advised, answer, step, onStep }: Props): JSX.Element {
  const address = useAddress();
  const [fault, setFault] = useState<string>();
  const { board, isCurrent } = state;
  const showsText = address["combat.text"] === "on" || state.isUnreadable;
  const combat = answer?.line[step - 1];
  // The browser's Back undoes this.
  const replace = (text: string | undefined): void => {
    setFault(undefined);
    navigate(address);
    state.setText(text);
  };
  const open = (file: File): void =>
    void textOf(file).then(replace, (error: Error) =>
      setFault(`cannot open ${file.name}: ${error.message}`),
    );
  const actions = (
    <div class="row">
      <button
        type="button"
        aria-pressed={showsText}
        onClick={() => update({ "combat.text": showsText ? undefined : "on" })}
      >
        Edit as text
      </button>
      <OpenButton onOpen={open} />
      <button
        type="button"
        disabled={!isCurrent}
        onClick={() => board && replace(boardText(swapped(board)))}
      >
        Swap sides
      </button>
      <button type="button" onClick={() => replace(boardText(EMPTY_BOARD))}>
        Clear
      </button>
      <button type="button" onClick={() => replace(undefined)}>
        Example
      </button>
    </div>
  );
  return (
    <Panel title="Board" class="combat-board" actions={actions}>
      {fault && <Notice tone="error" diagnostic={{ message: fault }} />}
      {showsText && <TextEditor state={state} />}
      <Stepper {...{ answer, step, onStep }} />
      <div class="combat-table" inert={!isCurrent}>
        {answer && combat ? (
          <Replay {...{ answer, combat }} index={step - 1} />
        ) : (
          board && <SetUp {...{ board, advised }} onChange={state.setBoard} />
        )}
      </div>
    </Panel>
  );
}
