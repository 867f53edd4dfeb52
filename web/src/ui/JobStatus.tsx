// How a job is going: its progress with a way to cancel, then its error and warnings.
import type { JSX } from "preact";
import type { Diagnostic } from "../engine/protocol";
import type { Job } from "../engine/useAnswer";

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

function Running({ job }: { job: Job }): JSX.Element {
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
      {job.error && (
        <Notice diagnostic={job.error} tone={job.error.kind === "no" ? "info" : "error"} />
      )}
      {job.warnings.map((warning, index) => (
        <Notice key={index} diagnostic={warning} tone="warning" />
      ))}
    </div>
  );
}
