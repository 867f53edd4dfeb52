// Values and chances as people read them.
import type { Value } from "../engine/protocol";

/** As the command line prints it: [1,2] and {x=1,y=2}. */
export function valueText(value: Value | undefined): string {
  if (value === null || value === undefined) return "";
  if (Array.isArray(value)) return `[${value.map(valueText).join(",")}]`;
  return typeof value === "object" ? `{${stateText(value)}}` : String(value);
}

/** As --state takes it: a=1,b=2. */
export function stateText(state: Record<string, Value>): string {
  return Object.entries(state)
    .map(([name, value]) => `${name}=${valueText(value)}`)
    .join(",");
}

/** The nearest float to "11/15", however many digits its parts have. */
export function fractionValue(fraction: string): number {
  const [top = "0", bottom = "1"] = fraction.split("/");
  const quotient = Number(top) / Number(bottom);
  if (Number.isFinite(Number(top)) && Number.isFinite(Number(bottom))) return quotient;
  const lead = (digits: string): number => Number(`0.${digits.replace("-", "")}`);
  const sign = top.startsWith("-") ? -1 : 1;
  return sign * (lead(top) / lead(bottom)) * 10 ** (top.replace("-", "").length - bottom.length);
}

/** To `digits` figures, but never padded with zeros: a longer one is whole, or has an exponent. */
export function decimal(value: number, digits = 6): string {
  const rounded = Number(value.toPrecision(digits));
  if (Math.abs(rounded) < 10 ** digits) return String(rounded);
  return Math.abs(value) < 1e12 ? value.toFixed(0) : rounded.toExponential();
}

/** Only a certainty is 100%, and only an impossibility 0%. */
export function percent(fraction: string): string {
  if (fraction === "0" || fraction === "1") return `${Number(fraction) * 100}%`;
  const share = fractionValue(fraction) * 100;
  if (share >= 99.995) return "> 99.99%";
  if (share === 0) return "< 1e-300%";
  if (share < 0.001) return `${share.toExponential(2)}%`;
  return `${share < 1 ? share.toPrecision(3) : share.toFixed(2)}%`;
}
