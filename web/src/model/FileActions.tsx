// Starts, opens, saves and reverts the model's text.
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { navigate, update, useAddress } from "../address";
import { ask } from "../engine/ask";
import { download, upload } from "../engine/files";
import type { Diagnostic } from "../engine/protocol";
import { opening } from "../gallery";
import blank from "./blank.roll";
import { useOpenModel } from "./ModelProvider";
import { fileNameOf } from "./useModel";

const BLANK = { view: "odds", source: blank, "odds.expr": "damage()" };

/** The engine decodes it, as it does on the command line. */
async function readModel(file: File, name: string): Promise<string | Diagnostic> {
  try {
    const files = { [name]: await upload(file) };
    const reply = await ask<{ source: string }>({
      command: "show",
      options: [["model", name]],
      files,
    });
    return reply.error ?? reply.answer?.source ?? "";
  } catch (error) {
    return { file: file.name, message: String(error) };
  }
}

export function FileActions({ onFault }: { onFault: (fault?: Diagnostic) => void }): JSX.Element {
  const address = useAddress();
  const { text, original } = useOpenModel();
  const chooser = useRef<HTMLInputElement>(null);
  const open = async (input: HTMLInputElement): Promise<void> => {
    const file = input.files?.[0];
    if (!file) return;
    const name = file.name.replace(/\.[^.]*$/, "");
    const source = await readModel(file, fileNameOf({ name }));
    input.value = "";
    onFault(typeof source === "string" ? undefined : source);
    if (typeof source === "string")
      navigate(opening(address, { view: address.view, name, source }));
  };
  const action = (label: string, act: () => void, disabled = false): JSX.Element => (
    <button type="button" class="quiet" disabled={disabled} onClick={act}>
      {label}
    </button>
  );
  return (
    <div class="file-actions">
      {address.source !== undefined &&
        original !== undefined &&
        action("Revert", () => update({ source: undefined }))}
      {action("New", () => navigate(opening(address, BLANK)))}
      {action("Open", () => chooser.current?.click())}
      {action("Save", () => download(fileNameOf(address), text ?? ""), text === undefined)}
      <input
        ref={chooser}
        type="file"
        hidden
        onChange={(event) => void open(event.currentTarget)}
      />
    </div>
  );
}
