// A condition on the cards drawn, as menus and as text. Each follows the other.
import type { JSX } from "preact";
import { Field, Segments } from "../../ui/controls";
import { type Built, builtFrom, type Clause, conditionText, kindsOf, LANDS } from "./clauses";
import { type Deck, inZone } from "./list";
import { numbers } from "./parts";

type Choices = readonly (readonly [string, string])[];

const SIGNS: Choices = [
  [">=", "at least"],
  ["<=", "at most"],
  ["==", "exactly"],
];

const JOINTS = [
  ["&&", "All of these"],
  ["||", "Any of these"],
] as const;

const NEW_CLAUSE: Clause = { query: LANDS, sign: ">=", count: "2" };

interface MenuProps {
  label: string;
  value: string;
  choices: Choices;
  onChange: (value: string) => void;
}

/** A typed value that is no choice becomes one. */
function Menu({ label, value, choices, onChange }: MenuProps): JSX.Element {
  const all = choices.some(([one]) => one === value) ? choices : [...choices, [value, value]];
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      {all.map(([one, text]) => (
        <option key={one} value={one}>
          {text}
        </option>
      ))}
    </select>
  );
}

function ClauseRow(props: {
  clause: Clause;
  groups: Choices;
  onChange: (...clauses: Clause[]) => void;
}): JSX.Element {
  const { clause, groups, onChange } = props;
  const menu = (label: string, part: keyof Clause, choices: Choices): JSX.Element => (
    <Menu
      label={label}
      value={clause[part]}
      choices={choices}
      onChange={(value) => onChange({ ...clause, [part]: value })}
    />
  );
  return (
    <div class="deck-clause">
      {menu("Comparison", "sign", SIGNS)}
      {menu("How many", "count", numbers(0, 10))}
      {menu("Which cards", "query", groups)}
      <button type="button" class="quiet" aria-label="Remove this line" onClick={() => onChange()}>
        ×
      </button>
    </div>
  );
}

function Builder(props: {
  built: Built;
  deck: Deck;
  onChange: (built: Built) => void;
}): JSX.Element {
  const { built, deck, onChange } = props;
  const names = inZone(deck, "main").map(({ name }) => [name, name] as const);
  const groups = [...kindsOf(deck), ...names];
  const replace = (index: number, clauses: Clause[]): void =>
    onChange({
      ...built,
      clauses: built.clauses.flatMap((old, at) => (at === index ? clauses : old)),
    });
  return (
    <>
      {built.clauses.map((clause, index) => (
        <ClauseRow
          key={index}
          clause={clause}
          groups={groups}
          onChange={(...next) => replace(index, next)}
        />
      ))}
      <div class="row">
        <button
          type="button"
          onClick={() => onChange({ ...built, clauses: [...built.clauses, NEW_CLAUSE] })}
        >
          Add a line
        </button>
        {built.clauses.length > 1 && (
          <Segments
            label="Lines needed"
            value={built.joint}
            choices={JOINTS}
            onChange={(joint) => onChange({ ...built, joint })}
          />
        )}
      </div>
    </>
  );
}

interface Props {
  legend: string;
  deck: Deck;
  text: string;
  onChange: (text: string) => void;
}

export function Condition({ legend, deck, text, onChange }: Props): JSX.Element {
  const built = builtFrom(text);
  const build = (next: Built): void => onChange(conditionText(next));
  return (
    <fieldset class="deck-condition">
      <legend>{legend}</legend>
      {built ? (
        <Builder built={built} deck={deck} onChange={build} />
      ) : (
        <div class="row muted">
          The menus cannot show this condition.
          <button type="button" onClick={() => build({ joint: "&&", clauses: [NEW_CLAUSE] })}>
            Start again with menus
          </button>
        </div>
      )}
      <div class="fields">
        <Field
          label="Or type it"
          placeholder='count("t:land") >= turn'
          value={text}
          onChange={onChange}
        />
      </div>
    </fieldset>
  );
}
