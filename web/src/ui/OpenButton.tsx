import type { JSX } from "preact";
import { useRef } from "preact/hooks";

interface Props {
  label: string;
  class?: string;
  onOpen: (file: File) => void;
}

/** Lets the user choose a file, the same one again too. */
export function OpenButton({ label, onOpen, ...rest }: Props): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    if (currentTarget.files?.[0]) onOpen(currentTarget.files[0]);
    currentTarget.value = "";
  };
  return (
    <>
      <button {...rest} type="button" onClick={() => input.current?.click()}>
        {label}
      </button>
      <input ref={input} type="file" hidden onChange={take} />
    </>
  );
}
