import type { JSX } from "preact";
import { useState } from "preact/hooks";

interface Props {
  label: string;
  /** For screen readers, where the label alone is not enough. */
  name?: string;
  value: number;
  least: number;
  most: number;
  onChange: (value: number) => void;
}

/** A whole number. What is typed counts only while it is in range. */
export function Counter({ label, name = label, value, least, most, onChange }: Props): JSX.Element {
  const [typed, setTyped] = useState<string>();
  const fits = (text: string): boolean => /^\d+$/.test(text) && +text >= least && +text <= most;
  const type = (text: string): void => {
    setTyped(text);
    if (fits(text)) onChange(Number(text));
  };
  const nudge = (by: number, sign: string, word: string): JSX.Element => (
    <button
      type="button"
      tabIndex={-1}
      aria-label={`${word}: ${name}`}
      disabled={!fits(String(value + by))}
      onClick={() => {
        setTyped(undefined);
        onChange(value + by);
      }}
    >
      {sign}
    </button>
  );
  return (
    <div class="field combat-counter">
      <span>{label}</span>
      <div>
        {nudge(-1, "−", "Less")}
        <input
          type="number"
          aria-label={name}
          aria-invalid={typed !== undefined && !fits(typed)}
          title={`${least} to ${most}`}
          min={least}
          max={most}
          value={typed ?? value}
          onInput={(event) => type(event.currentTarget.value)}
          onBlur={() => setTyped(undefined)}
        />
        {nudge(1, "+", "More")}
      </div>
    </div>
  );
}
