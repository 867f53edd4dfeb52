// The whole view is a set of named texts, kept in the address's fragment so that reload and links
// work. A view's own keys start with its name: "odds.expr".
import { useEffect, useState } from "preact/hooks";

export type Address = Readonly<Record<string, string | undefined>>;

// Browsers refuse a page that rewrites its address over 100 times in 30 seconds. A burst is
// written at once, so that a reload loses nothing; only a longer run is slowed to this pace.
const BURST = 30;
const WRITE_EVERY_MS = 450;

const listeners = new Set<() => void>();
let current = read();
let pendingWrite: number | undefined;
let paidUntil = 0; // When the writes so far would have ended, at that pace.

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
  paidUntil = Math.max(paidUntil, performance.now()) + WRITE_EVERY_MS;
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
  const wait = paidUntil - BURST * WRITE_EVERY_MS - performance.now();
  pendingWrite ??= setTimeout(write, wait);
  if (wait <= 0) queueMicrotask(flush); // After the render, so that its request starts first.
}

/** The same while a slider moves. Writing the address takes most of a frame, so it can wait. */
export function updateWhileMoving(changes: Address): void {
  show({ ...current, ...changes });
  dropPendingWrite();
  pendingWrite = setTimeout(write, WRITE_EVERY_MS);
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
// A move has ended, or the user has turned to the address bar.
for (const event of ["change", "pointerup", "blur"]) addEventListener(event, flush);
