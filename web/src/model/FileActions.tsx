// Starts, opens, saves and reverts the model's text.
import type { JSX } from "preact";
import { navigate, update, useAddress } from "../address";
import { download, readText } from "../engine/files";
import type { Diagnostic } from "../engine/protocol";
import { opening } from "../gallery";
import { OpenButton } from "../ui/OpenButton";
import blank from "./blank.roll";
import { useOpenModel } from "./ModelProvider";
import { fileNameOf } from "./useModel";

const BLANK = { view: "odds", source: blank, "odds.expr": "damage()" };

export function FileActions({ onFault }: { onFault: (fault?: Diagnostic) => void }): JSX.Element {
  const address = useAddress();
  const { text, original } = useOpenModel();
  const open = async (file: File): Promise<void> => {
    const name = file.name.replace(/\.[^.]*$/, "");
    const { text: source, error } = await readText(file);
    onFault(error);
    if (source !== undefined) navigate(opening(address, { view: address.view, name, source }));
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
      <OpenButton label="Open" class="quiet" onOpen={(file) => void open(file)} />
      {action("Save", () => download(fileNameOf(address), text ?? ""), text === undefined)}
    </div>
  );
}
