// The prediction, side by side with what then happened.
import type { JSX } from "preact";
import { navigate, useAddress } from "../../address";
import type { Value } from "../../engine/protocol";
import { useModel } from "../../model/useModel";
import { Field, Panel } from "../../ui/controls";
import { valueText } from "../../ui/format";
import { Notice } from "../../ui/JobStatus";
import { type Entry, findEntries, hasEntries, joinTexts, lampOf, MOST_ENTRIES } from "./entries";
import { replayOf, useJudgement, type Verdicts } from "./judge";
import { LampGrid, LampPicture } from "./Lamps";
import { bindKey, wantsLamps, widthOf } from "./keys";
import { MarkedText } from "./MarkedText";
import type { Mark, Marks } from "./marks";
import { type Crack, isSolved, predictedExpression, type Standing, USUAL_NEXT } from "./question";

function marksOf(verdicts: Verdicts, predicted: Value[]): Marks {
  const marks = new Map<number, Mark>();
  for (const [index, verdict] of verdicts.entries()) {
    const miss = `but ${valueText(predicted[index])} was predicted`;
    if (verdict === true) marks.set(index, { tone: "good", note: "as predicted" });
    if (verdict === false) marks.set(index, { tone: "bad", note: miss });
  }
  return marks;
}

function Tally({ verdicts, entries }: { verdicts: Verdicts; entries: Entry[] }): JSX.Element {
  const hits = verdicts.filter((verdict) => verdict === true).length;
  const misses = verdicts.filter((verdict) => verdict === false).length;
  const unjudged = entries.filter((entry) => lampOf(entry) !== "unseen").length - hits - misses;
  return (
    <span class="row crack-tally" role="status">
      {hits + misses > 0 && (
        <span class={`badge ${misses ? "bad" : "good"}`}>
          {hits} of {hits + misses} as predicted
        </span>
      )}
      {unjudged > 0 && <span class="badge warning">{unjudged} not judged</span>}
    </span>
  );
}

function Values({ values, marks }: { values: Value[]; marks: Marks }): JSX.Element {
  return (
    <ol class="values mono" aria-label="Predicted">
      {values.map((value, index) => (
        <li key={index} class={marks.get(index)?.tone} title={`Value ${index + 1}`}>
          {valueText(value)}
        </li>
      ))}
    </ol>
  );
}

function Likeliest({ standing }: { standing: Standing }): JSX.Element {
  return (
    <>
      <p class="muted">The candidates do not agree on the next value yet. The likeliest are:</p>
      <ol class="likeliest" aria-label="Likeliest next values">
        {standing.likeliest?.map(({ value, share }, index) => (
          <li key={index} style={{ "--share": share }}>
            <code>{valueText(value)}</code>
            <span>{share > 0.995 ? "> 99" : +(share * 100).toPrecision(2)}%</span>
          </li>
        ))}
      </ol>
    </>
  );
}

function Predicted(props: { standing: Standing; values: Value[]; marks: Marks }): JSX.Element {
  const { standing, values, marks } = props;
  const address = useAddress();
  const { count = 1, next = [] } = standing;
  if (!values.length) return count > 1 ? <Likeliest standing={standing} /> : <></>;
  const width = widthOf(address);
  return (
    <>
      {wantsLamps(address) && values.every((value) => typeof value === "boolean") ? (
        <LampPicture label="Predicted" values={values} width={width} marks={marks} />
      ) : (
        <Values values={values} marks={marks} />
      )}
      {count > 1 && <p class="muted">Only what all {count} candidates agree on is shown.</p>}
      {next.length > values.length && <p class="muted">The command line gives the rest.</p>}
    </>
  );
}

function Comparison({ crack, standing }: { crack: Crack; standing: Standing }): JSX.Element {
  const address = useAddress();
  const model = useModel();
  const { value: then, onChange } = bindKey(address, "then");
  const predicted = standing.next?.slice(0, MOST_ENTRIES) ?? [];
  const solution = crack.solutions[0];
  const replay = solution && replayOf(model, predictedExpression(address), solution);
  const canJudge = replay && predicted.length && hasEntries(then) && crack.job.state === "done";
  const { verdicts, error, isPending } = useJudgement(
    canJudge ? { replay, predicted, then } : null,
  );
  const found = findEntries(then, "values");
  const entries = found ?? [];
  const marks = marksOf(verdicts, predicted);
  const shared = { label: "What then happened", text: then, entries, marks, onChange };
  const areLamps = typeof standing.likeliest?.[0]?.value === "boolean";
  return (
    <div class="sides" data-state={isPending ? "running" : "done"}>
      <div class="stack">
        <h3>Predicted</h3>
        <Predicted standing={standing} values={predicted} marks={marks} />
      </div>
      <div class="stack">
        <h3>
          What then happened
          {crack.job.state === "done" && (
            <Tally
              verdicts={verdicts}
              entries={entries.slice(0, isPending ? verdicts.length : undefined)}
            />
          )}
        </h3>
        {found && areLamps && wantsLamps(address) ? (
          <LampGrid {...shared} width={widthOf(address)} least={predicted.length} />
        ) : (
          <MarkedText {...shared} placeholder="Enter what the game gives next, to check it" />
        )}
        {error && <Notice diagnostic={{ ...error, file: undefined }} tone="error" />}
      </div>
    </div>
  );
}

export function Prediction({ crack }: { crack: Crack }): JSX.Element | null {
  const address = useAddress();
  const { standing } = crack;
  const [saw, then] = [address["crack.saw"] ?? "", address["crack.then"] ?? ""];
  const hasValues = Boolean(address["crack.of"]?.trim());
  const hasNext = standing && isSolved(standing);
  if (!crack.request) return null;
  const adopt = (): void =>
    navigate({ ...address, "crack.saw": joinTexts(saw, then), "crack.then": undefined });
  const actions = (
    <>
      {!hasValues && <Field label="Predict" size={20} {...bindKey(address, "predict")} />}
      <Field label="How many" size={5} placeholder={USUAL_NEXT} {...bindKey(address, "next")} />
      {hasValues && !address["crack.column"] && (
        <button type="button" disabled={!hasEntries(then)} onClick={adopt}>
          Add to what you saw
        </button>
      )}
    </>
  );
  return (
    <Panel title="What comes next" class="prediction" actions={actions}>
      {!predictedExpression(address) ? (
        <p class="muted">Name an expression to predict.</p>
      ) : hasNext ? (
        <Comparison crack={crack} standing={standing} />
      ) : (
        <p class="muted">The prediction appears here once the observations settle the state.</p>
      )}
    </Panel>
  );
}
