import "./cards.css";
import type { JSX } from "preact";

function Pip({ symbol }: { symbol: string }): JSX.Element {
  const [first = "C", second = first] = symbol.match(/[WUBRG]/g) ?? [];
  const style = { "--from": `var(--mana-${first})`, "--to": `var(--mana-${second})` };
  return (
    <span class="pip" style={style}>
      {symbol}
    </span>
  );
}

/** A cost or rules text, with each {symbol} as a pip. */
export function Mana({ text }: { text: string }): JSX.Element {
  const parts = text.split(/\{([^{}]{1,7})\}/);
  return <>{parts.map((part, at) => (at % 2 ? <Pip key={at} symbol={part} /> : part))}</>;
}
