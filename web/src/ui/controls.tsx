// Labelled inputs, all native elements, so the keyboard works as it does anywhere.
import type { ComponentChildren, JSX } from "preact";

interface Control<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

type Choices<T> = readonly (readonly [value: T, label: string])[];

interface FieldProps extends Control<string> {
  placeholder?: string;
  /** In characters. Without it the field takes the room that is left. */
  size?: number;
  /** The id of a datalist. */
  list?: string;
}

export function Field({ label, value, onChange, size, ...rest }: FieldProps): JSX.Element {
  return (
    <label class={size ? "field" : "field wide"}>
      <span>{label}</span>
      <input
        {...rest}
        type="text"
        value={value}
        size={size}
        spellcheck={false}
        autocomplete="off"
        autocapitalize="off"
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}

export function Select<T extends string>(props: Control<T> & { choices: Choices<T> }): JSX.Element {
  return (
    <label class="field">
      <span>{props.label}</span>
      <select
        aria-label={props.label}
        value={props.value}
        onChange={(event) => props.onChange(event.currentTarget.value as T)}
      >
        {props.choices.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </label>
  );
}

/** A few choices side by side. The label is for screen readers. */
export function Segments<T extends string>(
  props: Control<T> & { choices: Choices<T> },
): JSX.Element {
  return (
    <div class="segments" role="group" aria-label={props.label}>
      {props.choices.map(([value, label]) => (
        <button
          key={value}
          type="button"
          aria-pressed={value === props.value}
          onClick={() => props.onChange(value)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

export function Toggle({ label, value, onChange }: Control<boolean>): JSX.Element {
  return (
    <label class="toggle">
      <input
        type="checkbox"
        checked={value}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

interface PanelProps {
  title: string;
  actions?: ComponentChildren;
  class?: string;
  children: ComponentChildren;
}

export function Panel(props: PanelProps): JSX.Element {
  return (
    <section class={`panel ${props.class ?? ""}`} aria-label={props.title}>
      <header>
        <h2>{props.title}</h2>
        {props.actions}
      </header>
      {props.children}
    </section>
  );
}
