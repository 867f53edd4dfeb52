// A text box whose entries can be marked. The marks are on a copy of the text that lies behind it.
import type { ComponentChildren, JSX } from "preact";
import type { Entry } from "./entries";
import type { Marks } from "./marks";

interface Props {
  label: string;
  text: string;
  placeholder: string;
  entries: Entry[];
  marks: Marks;
  onChange: (text: string) => void;
}

function pieces({ text, entries, marks }: Props): ComponentChildren[] {
  // The entries of a repeat share one place, where a fault outweighs a match.
  const places = new Map<number, [end: number, tone: string]>();
  for (const [index, { start, end }] of entries.entries()) {
    const tone = marks.get(index)?.tone;
    if (tone && (tone !== "good" || !places.has(start))) places.set(start, [end, tone]);
  }
  let done = 0;
  const marked = [...places].flatMap(([start, [end, tone]]) => {
    const before = text.slice(done, start);
    done = end;
    return [before, <mark class={tone}>{text.slice(start, end)}</mark>];
  });
  return [...marked, `${text.slice(done)}\n`];
}

export function MarkedText(props: Props): JSX.Element {
  return (
    <div class="marked-text">
      <div>
        <pre aria-hidden="true">{pieces(props)}</pre>
        <textarea
          aria-label={props.label}
          value={props.text}
          placeholder={props.placeholder}
          spellcheck={false}
          autocapitalize="off"
          onInput={(event) => props.onChange(event.currentTarget.value)}
        />
      </div>
    </div>
  );
}
