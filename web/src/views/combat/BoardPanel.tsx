// The board as cards, and as text.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { navigate, update, useAddress } from "../../address";
import { readText } from "../../engine/files";
import type { Failure } from "../../engine/protocol";
import { Panel } from "../../ui/controls";
import { Notice } from "../../ui/JobStatus";
import { OpenButton } from "../../ui/OpenButton";
import type { Answer, Side } from "./answer";
import { boardText, EMPTY_BOARD, swapped } from "./board";
import { Replay } from "./Replay";
import { SetUp } from "./SetUp";
import { Stepper } from "./Steps";
import type { BoardState } from "./useBoard";

const ROOM = { bytes: 64 * 1024, holder: "a board" };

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
  const [fault, setFault] = useState<Failure>();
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
    void readText(file, ROOM).then(({ text, error }) => (error ? setFault(error) : replace(text)));
  const actions = (
    <div class="row">
      <button
        type="button"
        aria-pressed={showsText}
        onClick={() => update({ "combat.text": showsText ? undefined : "on" })}
      >
        Edit as text
      </button>
      <OpenButton label="Open…" onOpen={open} />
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
      {fault && <Notice tone="error" diagnostic={fault} />}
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
