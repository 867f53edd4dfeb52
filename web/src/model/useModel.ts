// The model that the address names, with its edits and the params that are set.
//
// Keys: "model" is a library name, "source" the text once it is edited, and "set.NAME" a param.
// A text that is not from the library may have a "name".
import { type Address, useAddress } from "../address";
import type { Option, Request } from "../engine/protocol";

export const SET = "set.";

export interface Model {
  /** As the engine and the command line know it: a library name, or a file once edited. */
  operand: string;
  /** The params that are set, by name. */
  settings: Record<string, string>;
  /** The model alone, with no param set. */
  bare: (command: string, options: Option[]) => Request;
  /** With each param set, but for those named in `free`. */
  request: (command: string, options: Option[], free?: readonly string[]) => Request;
}

function settingsOf(address: Address): Record<string, string> {
  return Object.fromEntries(
    Object.entries(address).flatMap(([key, value]) =>
      key.startsWith(SET) && value !== undefined ? [[key.slice(SET.length), value]] : [],
    ),
  );
}

export function fileNameOf({ model, name }: Address): string {
  return `${(model || name || "model").replace(/[^\p{L}\p{N}_]+/gu, "_")}.roll`;
}

export function useModel(): Model {
  const address = useAddress();
  const { model = "", source } = address;
  const operand = source === undefined ? model : fileNameOf(address);
  const settings = settingsOf(address);
  const bare = (command: string, options: Option[]): Request => ({
    command,
    options: [["model", operand], ...options],
    files: source === undefined ? undefined : { [operand]: source },
  });
  const request: Model["request"] = (command, options, free = []) => {
    const sets = Object.entries(settings)
      .filter(([name]) => !free.includes(name))
      .map(([name, value]): Option => ["set", `${name}=${value}`]);
    return bare(command, [...options, ...sets]);
  };
  return { operand, settings, bare, request };
}

export function isOpen(address: Address): boolean {
  return Boolean(address.model) || address.source !== undefined;
}
