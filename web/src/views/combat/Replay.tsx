// One combat on the board: each attack in a lane of its own, between those who stay at home.
import type { JSX } from "preact";
import { type Answer, type Combat, lifeBefore, type Side } from "./answer";
import { CreatureFace } from "./CreatureFace";
import { TITLES } from "./wording";

interface Props {
  answer: Answer;
  combat: Combat;
  /** Of `combat` in the line. */
  index: number;
}

/** The creatures of `side` in one of the attacks, or in none. */
function Cards(props: Props & { side: Side; attack: number | null }): JSX.Element {
  const { answer, combat, side, attack } = props;
  const members = combat.creatures[side].filter((state) => state.attack === attack);
  return (
    <div class={`combat-cards ${side}`}>
      {members.map((state) => {
        const creature = answer[side].creatures[state.place];
        if (!creature) return null;
        const number = creature.name.slice((creature.label ?? creature.read_as).length);
        const states = (["tapped", "sick", "dies"] as const).filter((word) => state[word]);
        return (
          <div key={state.place} class={`combat-card ${states.join(" ")}`}>
            <CreatureFace {...{ creature, number, states }} />
          </div>
        );
      })}
      {!members.length && (
        <span class="combat-nobody">{attack === null ? "Nothing stays back" : "Not blocked"}</span>
      )}
    </div>
  );
}

function Home(props: Props & { side: Side }): JSX.Element {
  const { answer, combat, index, side } = props;
  const life = combat.life[side];
  const change = life - lifeBefore(answer, index)[side];
  return (
    <section class={`combat-side ${side}`} aria-label={TITLES[side]}>
      <header>
        <h3>{TITLES[side]}</h3>
        <p class="combat-life">
          <strong>{life}</strong> life{" "}
          {change !== 0 && (
            <span class={`badge ${change < 0 ? "bad" : "good"}`}>
              {change < 0 ? `−${-change}` : `+${change}`}
            </span>
          )}
        </p>
      </header>
      <Cards {...props} attack={null} />
    </section>
  );
}

export function Replay(props: Props): JSX.Element {
  const { side, attacks } = props.combat;
  return (
    <>
      <Home {...props} side="attacker" />
      {attacks.length > 0 && (
        <div class="combat-lanes">
          {attacks.map(({ creature }, attack) => (
            <div key={attack} class="combat-lane" role="group" aria-label={`Attack by ${creature}`}>
              <Cards {...props} side="attacker" attack={attack} />
              <span class={`combat-arrow ${side}`} aria-hidden="true" />
              <Cards {...props} side="defender" attack={attack} />
            </div>
          ))}
        </div>
      )}
      <Home {...props} side="defender" />
    </>
  );
}
