// The whole view is a set of named texts, kept in the address's fragment so that reload and links
// work. A view's own keys start with its name: "odds.expr".
import { useEffect, useState } from "preact/hooks";

export type Address = Readonly<Record<string, string | undefined>>;

// Browsers refuse a page that rewrites its address many times a second.
const WRITE_EVERY_MS = 350;

const listeners = new Set<() => void>();
let current = read();
let pendingWrite: number | undefined;
let writtenAt = -Infinity;

function read(): Address {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function linkTo(address: Address): string {
  const entries = Object.entries(address).filter((entry): entry is [string, string] => {
    return entry[1] !== undefined;
  });
  return `#${new URLSearchParams(entries).toString()}`;
}

function dropPendingWrite(): void {
  clearTimeout(pendingWrite);
  pendingWrite = undefined;
}

function write(): void {
  dropPendingWrite();
  writtenAt = performance.now();
  history.replaceState(null, "", linkTo(current));
}

function flush(): void {
  if (pendingWrite !== undefined) write();
}

function show(address: Address): void {
  current = address;
  for (const listener of listeners) listener();
}

/** Changes keys in place, with no new entry in the history. Undefined removes a key. */
export function update(changes: Address): void {
  show({ ...current, ...changes });
  const wait = writtenAt + WRITE_EVERY_MS - performance.now();
  if (wait <= 0) write();
  else pendingWrite ??= setTimeout(write, wait);
}

/** Goes to a whole new address, which Back returns from. */
export function navigate(address: Address): void {
  flush();
  history.pushState(null, "", linkTo(address));
  show(address);
}

export function useAddress(): Address {
  const [, setSeen] = useState(current);
  useEffect(() => {
    const listener = (): void => setSeen(current);
    listeners.add(listener);
    listener();
    return () => listeners.delete(listener);
  }, []);
  return current;
}

/** One key as state. It is `fallback` until it is set. */
export function useKey(key: string, fallback = ""): [string, (value: string) => void] {
  return [useAddress()[key] ?? fallback, (value) => update({ [key]: value })];
}

addEventListener("popstate", () => {
  dropPendingWrite();
  show(read());
});
addEventListener("beforeunload", flush);
addEventListener("blur", flush);
