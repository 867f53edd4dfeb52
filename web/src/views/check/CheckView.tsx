// The model's bugs. Keys: "check.expr", and "check.fixed" to keep the params that are set.
import "./check.css";
import type { JSX } from "preact";
import { update, useKey } from "../../address";
import type { CheckAnswer, CheckJob } from "../../model/findings";
import { useOpenModel } from "../../model/ModelProvider";
import { useModel } from "../../model/useModel";
import { CommandLine } from "../../ui/CommandLine";
import { Field, Panel, Toggle } from "../../ui/controls";
import { JobStatus } from "../../ui/JobStatus";
import { FindingCard } from "./FindingCard";

function answerOf({ answer }: CheckJob): CheckAnswer | undefined {
  return answer?.findings && answer.undecided ? (answer as CheckAnswer) : undefined;
}

function verdictOf({ findings, undecided, subjects }: CheckAnswer): [tone: string, text: string] {
  const found = findings.length;
  if (found) return ["bad", `Found ${found} ${found === 1 ? "bug" : "bugs"}`];
  if (undecided.length) return ["warning", "No bug found, but some questions stay open"];
  return subjects.length ? ["good", "No bugs found"] : ["warning", "Nothing was checked"];
}

function Tally({ answer }: { answer: CheckAnswer }): JSX.Element {
  const [tone, verdict] = verdictOf(answer);
  const counts = {
    found: answer.findings.length,
    "proved impossible": answer.proved,
    undecided: answer.undecided.length,
  };
  return (
    <div class={`check-tally ${tone}`} role="status">
      <div>
        <strong>{verdict}</strong>
        {answer.subjects.length > 0 && (
          <p class="muted">
            Checked <code>{answer.subjects.join(", ")}</code>
          </p>
        )}
      </div>
      <ul>
        {Object.entries(counts).map(([label, count]) => (
          <li key={label}>
            <b>{count}</b> {label}
          </li>
        ))}
      </ul>
    </div>
  );
}

function Question(): JSX.Element {
  const [expr, setExpr] = useKey("check.expr");
  const [fixed] = useKey("check.fixed");
  const set = Object.keys(useModel().settings);
  return (
    <>
      <Field
        label="Expression"
        placeholder="every function without arguments"
        value={expr}
        onChange={setExpr}
      />
      <p class="muted">It covers every draw, and every setting of the params that have a range.</p>
      {set.length > 0 && (
        <Toggle
          label={`Check only with ${set.join(", ")} as set`}
          value={Boolean(fixed)}
          onChange={(isOn) => update({ "check.fixed": isOn ? "1" : undefined })}
        />
      )}
    </>
  );
}

export function CheckView(): JSX.Element {
  const { check, checkRequest } = useOpenModel();
  const answer = answerOf(check);
  // The tally says what "found 1 bug" would.
  const error = answer?.findings.length ? undefined : check.error;
  return (
    <>
      <Panel title="Check for bugs" class="check-question">
        <Question />
        <JobStatus job={{ ...check, error }} />
      </Panel>
      {answer && (
        <div class="stack check-answer" aria-busy={check.state === "running"}>
          <Tally answer={answer} />
          {answer.findings.map((finding, index) => (
            <FindingCard key={index} finding={finding} />
          ))}
          {answer.undecided.map((finding, index) => (
            <FindingCard key={`open ${index}`} finding={finding} isUndecided />
          ))}
        </div>
      )}
      <CommandLine request={checkRequest} />
    </>
  );
}
