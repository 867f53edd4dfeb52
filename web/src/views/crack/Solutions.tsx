// What was recovered.
import type { JSX } from "preact";
import { navigate, useAddress } from "../../address";
import { CopyButton } from "../../ui/CommandLine";
import { stateText, valueText } from "../../ui/format";
import { findEntries, replaceEntry } from "./entries";
import type { Crack, Solution } from "./question";

function factsOf(solution: Solution): [name: string, text: string][] {
  const { params, seed, advance, state, after, gaps = [], gap_lines: lines = [] } = solution;
  const facts: [string, string][] = [
    ["Params", stateText(params ?? {})],
    ["Seed", valueText(seed)],
    ["Steps taken", advance ?? ""],
    ["State before", stateText(state)],
    ["State now", stateText(after)],
    ...gaps.map((gap, at): [string, string] => [`Gap on line ${lines[at]}`, valueText(gap)]),
  ];
  return facts.filter(([, text]) => text);
}

/** The text with the game's values in place of the wrong ones, if each can be found there. */
function corrected(text: string, { corrections = [] }: Solution): string | undefined {
  let result = text;
  for (const { entry: number, saw, got } of corrections) {
    const entry = findEntries(result, "values")?.[number - 1];
    if (entry?.text !== saw) return undefined;
    result = replaceEntry(result, entry, valueText(typeof got === "boolean" ? Number(got) : got));
  }
  return result;
}

function Corrections({ crack, solution }: { crack: Crack; solution: Solution }): JSX.Element {
  const address = useAddress();
  const text = address["crack.saw"] ?? "";
  const isCurrent = crack.job.state === "done" && crack.saw?.trimEnd() === text.trimEnd();
  const isList = address["crack.of"]?.trim() && !address["crack.column"];
  const fixed = isCurrent && isList ? corrected(text, solution) : undefined;
  const accept = (): void =>
    navigate({ ...address, "crack.saw": fixed, "crack.errors": undefined });
  return (
    <div class="notice warning corrections">
      {solution.corrections?.map(({ entry, saw, got }) => (
        <p key={entry}>
          Entry {entry} says <code>{saw}</code>, but the game gave <code>{valueText(got)}</code>.
        </p>
      ))}
      {fixed && (
        <button type="button" onClick={accept}>
          Correct my entries
        </button>
      )}
    </div>
  );
}

function Only({ solution }: { solution: Solution }): JSX.Element {
  return (
    <dl class="recovered">
      {factsOf(solution).map(([name, text]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <code tabIndex={text.length > 100 ? 0 : undefined}>{text}</code>
            <CopyButton text={text} label="Copy" />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Several({ solutions, count }: { solutions: Solution[]; count: number }): JSX.Element {
  const rows = solutions.map(factsOf);
  return (
    <details>
      <summary>
        {count > rows.length ? `List the first ${rows.length}` : "List the candidates"}
      </summary>
      <div class="scrolls candidates" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {rows[0]?.map(([name]) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody class="mono">
            {rows.map((facts, index) => (
              <tr key={index}>
                {facts.map(([name, text]) => (
                  <td key={name}>{text}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </details>
  );
}

export function Solutions({ crack }: { crack: Crack }): JSX.Element | null {
  const [first] = crack.solutions;
  const count = crack.standing?.count ?? 0;
  if (!first) return null;
  if (count > 1) return <Several solutions={crack.solutions} count={count} />;
  return (
    <>
      {Boolean(first.corrections?.length) && <Corrections crack={crack} solution={first} />}
      <Only solution={first} />
    </>
  );
}
