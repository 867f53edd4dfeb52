// The model beside a view: its params, then its text.
import "./model.css";
import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { update, useAddress } from "../address";
import type { Diagnostic } from "../engine/protocol";
import { questionText } from "../gallery";
import { Notice } from "../ui/JobStatus";
import { Editor } from "./Editor";
import { FileActions } from "./FileActions";
import { useOpenModel } from "./ModelProvider";
import { useOutline } from "./outline";
import { Params } from "./Params";
import { type Problem, problemsOf } from "./problems";
import { firstLineAsked } from "./reach";
import { useModel } from "./useModel";

function ProblemList({ problems }: { problems: Problem[] }): JSX.Element {
  const { goTo } = useOpenModel();
  return (
    <ul class="problems" aria-label="Problems" aria-live="polite">
      {problems.map(({ severity, kind, file, line, column = 1, message, hint }, index) => (
        <li key={index} class={severity}>
          {line ? (
            <button type="button" onClick={() => goTo({ line, column })}>
              Line {line}
            </button>
          ) : (
            file && <code>{file}: </code>
          )}
          {kind && <b>{kind}: </b>}
          {message}
          {hint && <span class="muted"> ({hint})</span>}
        </li>
      ))}
    </ul>
  );
}

/** The line that a library model opens at: that of the function which its question calls. */
function useTopLine(): number | undefined {
  const address = useAddress();
  const outline = useOutline();
  const { text = "" } = useOpenModel();
  const question = address.source === undefined ? questionText(address) : "";
  return useMemo(
    () => outline && firstLineAsked(question, text, outline),
    [question, text, outline],
  );
}

function ModelText(): JSX.Element {
  const { view, source } = useAddress();
  const { operand } = useModel();
  const model = useOpenModel();
  const outline = useOutline();
  const topLine = useTopLine();
  const [fault, setFault] = useState<Diagnostic>();
  const problems = problemsOf(model, operand);
  const listed = useRef<Problem[]>([]);
  // The Check view lists the findings itself.
  listed.current = (problems ?? listed.current).filter(({ kind }) => !kind || view !== "check");
  const edit = (text: string): void =>
    update({ source: text === model.original ? undefined : text });
  return (
    <section class="panel model-text" aria-label="Editor">
      <header>
        <h2 class="mono">
          {operand} {source !== undefined && model.original && <span class="badge">edited</span>}
        </h2>
        <FileActions onFault={setFault} />
      </header>
      {fault && <Notice diagnostic={fault} tone="error" />}
      {model.text !== undefined && (
        <Editor
          text={model.text}
          onChange={edit}
          target={model.target}
          {...{ outline, problems, topLine }}
        />
      )}
      <ProblemList problems={listed.current} />
    </section>
  );
}

export function ModelPane(): JSX.Element {
  const isClosed = useAddress().pane === "closed";
  return (
    <aside class={isClosed ? "model-pane closed" : "model-pane"} aria-label="Model">
      <button
        type="button"
        class="pane-switch"
        aria-expanded={!isClosed}
        title={isClosed ? "Show the model" : "Hide the model"}
        onClick={() => update({ pane: isClosed ? undefined : "closed" })}
      >
        <span>{isClosed ? "Show the model" : "Hide the model"}</span>
      </button>
      <div class="pane-parts" hidden={isClosed}>
        <Params />
        <ModelText />
      </div>
    </aside>
  );
}
