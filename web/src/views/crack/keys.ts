// Keys that several panels use: "crack.input" is "lamps" or "text", and "crack.width" the number of
// lamps in a row.
import { type Address, update } from "../../address";

const WIDEST = 64;

export function usualWidth(): number {
  return matchMedia("(max-width: 600px)").matches ? 16 : 32;
}

export function widthOf(address: Address): number {
  const width = Math.floor(Number(address["crack.width"]));
  return width >= 1 ? Math.min(width, WIDEST) : usualWidth();
}

export function wantsLamps(address: Address): boolean {
  return address["crack.input"] === "lamps";
}

/** A field's value and handler. An empty field leaves no key. */
export function bindKey(
  address: Address,
  name: string,
): { value: string; onChange: (text: string) => void } {
  const key = `crack.${name}`;
  const onChange = (text: string): void => update({ [key]: text || undefined });
  return { value: address[key] ?? "", onChange };
}
