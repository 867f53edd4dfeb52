import type { JSX } from "preact";
import type { Finding } from "../../model/findings";
import { useOpenModel } from "../../model/ModelProvider";
import { useModel } from "../../model/useModel";
import { CopyButton } from "../../ui/CommandLine";
import { Excerpt } from "../../ui/JobStatus";

interface Props {
  finding: Finding;
  isUndecided?: boolean;
}

export function FindingCard({ finding, isUndecided }: Props): JSX.Element {
  const { kind, message, detail, file, line, replay } = finding;
  const { goTo } = useOpenModel();
  const { operand } = useModel();
  const label = isUndecided ? `undecided: ${kind}` : kind;
  return (
    <article class="panel finding" aria-label={label}>
      <header>
        <h2>
          <span class={isUndecided ? "badge warning" : "badge bad"}>{label}</span>
          {finding.function && <code>{finding.function}</code>}
        </h2>
        {file === operand ? (
          <button type="button" class={isUndecided ? "" : "primary"} onClick={() => goTo(finding)}>
            Edit line {line}
          </button>
        ) : (
          <code class="muted">{finding.function ? `${file}:${line}` : "in the expression"}</code>
        )}
      </header>
      <p>{message}</p>
      <Excerpt diagnostic={finding} />
      {detail && <pre class="detail">{detail.trimEnd()}</pre>}
      {replay && (
        <div class="row replay">
          <span class="muted">Replay</span>
          <code>{replay}</code>
          <CopyButton text={replay} label="Copy" />
        </div>
      )}
    </article>
  );
}
