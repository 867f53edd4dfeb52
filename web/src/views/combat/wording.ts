// An answer in sentences.
import { type Answer, type Combat, lifeBefore, otherSide, type Side, SIDES } from "./answer";

export const TITLES: Record<Side, string> = { attacker: "Attacker", defender: "Defender" };

export interface Verdict {
  badge: string;
  /** For the side that is advised. */
  tone: "good" | "bad" | "warning" | "";
  headline: string;
  notes: string[];
}

const PLANS = {
  race: "Race: attack with everything that can.",
  split: "Race with some, and hold the rest back.",
  hold: "Hold: do not attack this turn.",
};

function listed(names: string[]): string {
  const comma = names.some((name) => name.includes(",")) ? "; " : ", ";
  return [names.slice(0, -1).join(comma), names.at(-1)].filter(Boolean).join(" and ");
}

function headline({ wins_in, loses_in, turns_searched, attack_given }: Answer): string {
  if (wins_in === 1) return "The attacker wins this turn, whatever the blocks.";
  if (wins_in) return `The attacker wins in ${wins_in} turns, whatever the defender does.`;
  if (loses_in)
    return `The defender wins by the swing back in turn ${loses_in}, whatever the attacker does.`;
  if (turns_searched === 0) return "Undecided: time ran out within the first turn.";
  if (turns_searched > 1)
    return `Neither side can force a win within the attacker's ${turns_searched} turns.`;
  return attack_given
    ? "The defender can survive this attack."
    : "The attacker cannot force a win this turn.";
}

function caveats({ wins_in, loses_in, complete, turns, turns_searched }: Answer): string[] {
  if (turns_searched < turns)
    return [
      `Time ran out with ${turns_searched} of ${turns} turns searched in full, so this is only the best so far.`,
    ];
  if (!complete)
    return ["Time ran out: the verdict is exact, but the line is only the best so far."];
  if (wins_in || loses_in) return [];
  return [
    "Among the lines that hold this result, this one is a judgement by life and creatures, not a proof.",
    ...(turns === 1 ? ["The swing back is not counted: look 2 turns ahead for that."] : []),
  ];
}

/** What the side that is advised does now. */
function firstMove({ plan, line }: Answer): string[] {
  if (plan) return [PLANS[plan]];
  if (!line[0]) return [];
  const blocks = line[0].attacks.flatMap(({ creature, blockers }) =>
    blockers.length ? [`Block ${creature} with ${listed(blockers)}.`] : [],
  );
  return [blocks.join(" ") || "Do not block."];
}

export function verdictOf(answer: Answer): Verdict {
  const { wins_in, loses_in, attack_given, turns, turns_searched } = answer;
  const text = {
    headline: headline(answer),
    notes: [...firstMove(answer), ...caveats(answer)],
  };
  if (wins_in || loses_in)
    return Boolean(wins_in) === attack_given
      ? { ...text, badge: "Forced loss", tone: "bad" }
      : { ...text, badge: "Forced win", tone: "good" };
  return turns_searched < turns
    ? { ...text, badge: "Best so far", tone: "warning" }
    : { ...text, badge: "Nothing forced", tone: "" };
}

export function moveOf({ side, attacks }: Combat): string {
  if (!attacks.length) return "holds";
  return `${side === "attacker" ? "attacks" : "swings back"} with ${attacks.length}`;
}

function blockSentences({ attacks }: Combat): string[] {
  const free = attacks.filter(({ blockers }) => !blockers.length).map(({ creature }) => creature);
  return [
    ...attacks.flatMap(({ creature, blockers }) =>
      blockers.length ? [`${creature} is blocked by ${listed(blockers)}.`] : [],
    ),
    ...(free.length ? [`${listed(free)} ${free.length > 1 ? "are" : "is"} not blocked.`] : []),
  ];
}

function resultSentences({ died, life }: Combat, side: Side, before: number): string[] {
  const results = [
    ...(died[side].length ? [`loses ${listed(died[side])}`] : []),
    ...(life[side] !== before ? [`goes from ${before} to ${life[side]} life`] : []),
  ];
  return results.length ? [`The ${side} ${results.join(", and ")}.`] : [];
}

/** What happens in `combat`, which is `answer.line[index]`. */
export function storyOf(answer: Answer, combat: Combat, index: number): string[] {
  const { side, attacks, life } = combat;
  if (!attacks.length) return [`The ${side} holds: nothing attacks.`];
  const before = lifeBefore(answer, index);
  const loser = SIDES.find((player) => life[player] <= 0);
  return [
    `The ${side} ${moveOf(combat)} creature${attacks.length === 1 ? "" : "s"}.`,
    ...blockSentences(combat),
    ...SIDES.flatMap((player) => resultSentences(combat, player, before[player])),
    ...(loser ? [`The ${otherSide(loser)} wins.`] : []),
  ];
}
