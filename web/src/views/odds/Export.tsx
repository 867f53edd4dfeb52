// Saves the odds as the files that `odds -o` writes.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { download } from "../../engine/files";
import type { Request } from "../../engine/protocol";
import { type Job, useAnswer } from "../../engine/useAnswer";

const KINDS = ["csv", "svg", "png"];

/** The job is idle, but for while a file is made or when that has failed. */
export function useExport(request: Request | null): { job: Job; buttons: JSX.Element } {
  const [wanted, setWanted] = useState<Request | null>(null);
  const job = useAnswer(wanted);
  const { file } = job;
  const content = JSON.stringify(request);
  useEffect(() => setWanted(null), [content]);
  useEffect(() => {
    if (!file) return;
    download(file.name, file);
    setWanted(null);
  }, [file]);
  const save = (kind: string): void =>
    setWanted(request && { ...request, options: [...request.options, ["o", `odds.${kind}`]] });
  const buttons = (
    <div class="row" role="group" aria-label="Export">
      {KINDS.map((kind) => (
        <button key={kind} type="button" disabled={!request} onClick={() => save(kind)}>
          {kind.toUpperCase()}
        </button>
      ))}
    </div>
  );
  return { job, buttons };
}
