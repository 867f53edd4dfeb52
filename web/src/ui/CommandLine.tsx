// The command line that gives a view's answer, with the files that it reads.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { commandLine, inputsOf } from "../engine/commandLine";
import { download } from "../engine/files";
import type { Request } from "../engine/protocol";

export function CopyButton({ text, label }: { text: string; label: string }): JSX.Element {
  const [copied, setCopied] = useState<string>();
  const copy = (): void => void navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <button type="button" onClick={copy}>
      {copied === text ? "Copied" : label}
    </button>
  );
}

/** A browser may end a line after any hyphen, which would cut a flag in two. */
function unbroken(text: string): (JSX.Element | string)[] {
  return text
    .split(/(\s+)/)
    .map((word, at) => (word.includes("-") ? <span key={at}>{word}</span> : word));
}

export function CommandLine({ request }: { request: Request | null }): JSX.Element | null {
  if (!request) return null;
  const text = commandLine(request);
  return (
    <section class="command-line" aria-label="Command line">
      <code tabIndex={0}>{unbroken(text)}</code>
      <div class="row">
        {Object.entries(inputsOf(request)).map(([name, content]) => (
          <button key={name} type="button" onClick={() => download(name, content)}>
            Save {name}
          </button>
        ))}
        <CopyButton text={text} label="Copy" />
      </div>
    </section>
  );
}
