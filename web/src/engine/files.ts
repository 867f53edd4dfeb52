// Moves files between the user's browser and the server, byte for byte.
import { ask } from "./ask";
import type { Failure, Request } from "./protocol";

type Content = NonNullable<Request["files"]>[string];

export function download(name: string, content: Content): void {
  const part =
    typeof content === "string"
      ? content
      : Uint8Array.from(atob(content.base64), (letter) => letter.charCodeAt(0));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([part], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The engine decodes the bytes, as it does a file on the command line. */
export function upload(file: Blob): Promise<{ base64: string }> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ base64: String(reader.result).replace(/^[^,]*,?/, "") });
    reader.onerror = () => reject(reader.error ?? new Error("cannot read the file"));
    reader.readAsDataURL(file);
  });
}

// An opened file lives in the address, and browsers limit that.
const ADDRESS_ROOM = { bytes: 500_000, holder: "a page's address" };

/** A file's text, as the engine reads it on the command line. */
export async function readText(
  file: File,
  room = ADDRESS_ROOM,
): Promise<{ text?: string; error?: Failure }> {
  const fail = (message: string) => ({ error: { kind: "input", message } });
  if (file.size > room.bytes)
    return fail(`${file.name} is too large for ${room.holder}; use the command line`);
  const content = await upload(file).catch(() => undefined);
  if (!content) return fail(`cannot read ${file.name}`);
  const { answer, error } = await ask<{ source: string }>({
    command: "show",
    options: [["model", file.name]],
    files: { [file.name]: content },
  });
  return { text: answer?.source, error };
}
