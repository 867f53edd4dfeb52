// The board that the address holds as text, and as the engine reads it.
import { useRef } from "preact/hooks";
import example from "../../../../examples/board.txt";
import { update, useAddress } from "../../address";
import { useCardData } from "../../cards/useCardData";
import type { Option, Request } from "../../engine/protocol";
import { useAnswer } from "../../engine/useAnswer";
import { type Answer, type Board, whole } from "./answer";
import { boardText } from "./board";

const FILE = "board.txt";

// The search may take seconds, so the board comes from one that is given no time to speak of.
const ONLY_READ: Option[] = [["timeout", "0.001"]];

export interface BoardState {
  text: string;
  /** The last that could be read. */
  board?: Board;
  /** Whether `board` is what `text` says. */
  isCurrent: boolean;
  isUnreadable: boolean;
  /** Undefined brings back the example. */
  setText: (text: string | undefined) => void;
  setBoard: (board: Board) => void;
  request: (options: Option[]) => Request | null;
}

export function isSameRequest(a: Request | null | undefined, b: Request | null): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export function useBoard(): BoardState {
  const text = useAddress()["combat.board"] ?? example;
  const { ready, sample } = useCardData();
  const request = (options: Option[]): Request | null =>
    ready
      ? {
          command: "combat",
          options: [["file", FILE], ...options],
          files: { [FILE]: text },
          sample_cards: sample || undefined,
        }
      : null;

  // A change shows at once, and the next builds on it, even before the engine has read it.
  const known = useRef<{ text: string; board: Board }>();
  const reading = useAnswer<Answer>(request(ONLY_READ));
  const isRead = isSameRequest(reading.request, request(ONLY_READ));
  const board = isRead ? whole(reading.answer) : undefined;
  if (board) known.current = { text, board };

  return {
    text,
    board: known.current?.board,
    isCurrent: known.current?.text === text,
    isUnreadable: isRead && !board,
    request,
    setText: (text) =>
      update({ "combat.board": text, "combat.step": undefined, "combat.card": undefined }),
    setBoard: (board) => {
      known.current = { text: boardText(board), board };
      update({ "combat.board": known.current.text, "combat.step": undefined });
    },
  };
}
