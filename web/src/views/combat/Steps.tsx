// Moving through the best line. Step 0 is the set-up, and step N is `line[N - 1]`.
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { type Answer, lifeBefore } from "./answer";
import { moveOf, storyOf, TITLES } from "./wording";

interface Props {
  answer: Answer;
  step: number;
  onStep: (step: number) => void;
}

const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

function useArrowKeys(move: (by: number) => void): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const by = ARROWS[event.key];
      const isTaken =
        event.defaultPrevented ||
        (event.target as Element).closest("input, textarea, select, dialog, .combat-editor");
      if (!by || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      move(by);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [move]);
}

/** Without an answer it stands still at the set-up. */
export function Stepper(props: Omit<Props, "answer"> & { answer?: Answer }): JSX.Element {
  const { answer, step, onStep } = props;
  const last = answer?.line.length ?? 0;
  const combat = answer?.line[step - 1];
  const canMove = (by: number): boolean => step + by >= 0 && step + by <= last;
  const move = (by: number): void => void (canMove(by) && onStep(step + by));
  useArrowKeys(move);
  return (
    <div class="combat-stepper">
      <div class="row">
        <button type="button" aria-disabled={!canMove(-1)} onClick={() => move(-1)}>
          ← Back
        </button>
        <button type="button" class="primary" aria-disabled={!canMove(1)} onClick={() => move(1)}>
          Next →
        </button>
        <strong>{combat ? `Turn ${combat.turn}` : "Set-up"}</strong>
        {combat && <span class="muted">{`step ${step} of ${last}`}</span>}
      </div>
      <p class={combat ? "combat-story" : "combat-story muted"} aria-live="polite">
        {answer && combat
          ? storyOf(answer, combat, step - 1).join(" ")
          : "Choose a creature to change it. Next, or the → key, plays the best line."}
      </p>
    </div>
  );
}

export function StepList({ answer, step, onStep }: Props): JSX.Element {
  const titles = answer.line.map(
    (combat) => `Turn ${combat.turn}: ${combat.side} ${moveOf(combat)}`,
  );
  return (
    <div class="combat-steps" role="group" aria-label="Best line">
      <div>
        <h3>Best line</h3>
        <h3>Life</h3>
      </div>
      {["Set-up", ...titles].map((title, at) => {
        const life = lifeBefore(answer, at);
        return (
          <button
            key={at}
            type="button"
            aria-current={at === step ? "step" : undefined}
            onClick={() => onStep(at)}
          >
            <span>{title}</span>{" "}
            <span class="attacker" title={TITLES.attacker}>
              {life.attacker}
            </span>{" "}
            <span class="defender" title={TITLES.defender}>
              {life.defender}
            </span>
          </button>
        );
      })}
    </div>
  );
}
