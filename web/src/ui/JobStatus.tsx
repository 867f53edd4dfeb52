// How a job is going: its progress with a way to cancel, then its error and warnings.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Diagnostic } from "../engine/protocol";
import type { Job } from "../engine/useAnswer";

const LATE_MS = 300;

type Tone = "error" | "warning" | "info";

/** The line that a diagnostic is about, with its place marked. */
export function Excerpt({ diagnostic }: { diagnostic: Diagnostic }): JSX.Element | null {
  const { excerpt, caret = 0, width = 1 } = diagnostic;
  if (!excerpt) return null;
  const letters = [...excerpt];
  return (
    <pre>
      {letters.slice(0, caret).join("")}
      <mark>{letters.slice(caret, caret + width).join("") || " "}</mark>
      {letters.slice(caret + width).join("")}
    </pre>
  );
}

export function Notice(props: { diagnostic: Diagnostic; tone: Tone }): JSX.Element {
  const { message, hint, file, line } = props.diagnostic;
  return (
    <div class={`notice ${props.tone}`} role={props.tone === "error" ? "alert" : "status"}>
      <p>
        {file && <span class="place">{file.includes(".") && line ? `${file}:${line}` : file}</span>}
        {message}
      </p>
      <Excerpt diagnostic={props.diagnostic} />
      {hint && <p class="muted">{hint}</p>}
    </div>
  );
}

/** Whether a while has passed with no answer. A dragged slider keeps bringing new ones. */
function useIsLate(answer: unknown): boolean {
  const [isLate, setLate] = useState(false);
  useEffect(() => {
    if (answer) setLate(false);
    const timer = setTimeout(() => setLate(true), LATE_MS);
    return () => clearTimeout(timer);
  }, [answer]);
  return isLate;
}

// It comes late, so that a quick answer neither flickers nor waits for the bar's animation.
function Running({ job }: { job: Job }): JSX.Element | null {
  if (!useIsLate(job.answer)) return null;
  const { task = "working", done = 0, total = 0, found = 0 } = job.progress ?? {};
  return (
    <div class="running">
      <span>{task}</span>
      {total > 0 ? (
        <progress aria-label={task} value={done / total} />
      ) : (
        <progress aria-label={task} />
      )}
      {total > 0 && <span>{((100 * done) / total).toFixed(1)}%</span>}
      {found > 0 && <span>{found.toLocaleString("en")} found</span>}
      <button type="button" onClick={job.cancel}>
        Cancel
      </button>
    </div>
  );
}

/** What came of a job's last answer, faded while a newer one is on its way. */
export function Fading({ job, children }: { job: Job; children: ComponentChildren }): JSX.Element {
  const isOutdated = job.state === "running";
  return (
    <div class={isOutdated ? "stack outdated" : "stack"} aria-busy={isOutdated}>
      {children}
    </div>
  );
}

export function JobStatus({ job }: { job: Job }): JSX.Element {
  return (
    <div class="job" data-state={job.state}>
      {job.state === "running" && <Running job={job} />}
      {job.state === "cancelled" && (
        <div class="notice warning row" role="status">
          Cancelled before the answer was complete.
          <button type="button" onClick={job.again}>
            Run again
          </button>
        </div>
      )}
      {job.error && job.state !== "running" && (
        <Notice diagnostic={job.error} tone={job.error.kind === "no" ? "info" : "error"} />
      )}
      {job.warnings.map((warning, index) => (
        <Notice key={index} diagnostic={warning} tone="warning" />
      ))}
    </div>
  );
}
