// Moves files between the user's browser and the server, byte for byte.
import type { Request } from "./protocol";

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
