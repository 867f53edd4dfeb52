// Figures of a distribution, as text.
import { decimal, fractionValue } from "../../ui/format";
import type { Chances, Mode } from "./chances";

/** Parts of over `most` digits are cut in the middle, and say how long they are. */
export function shortFraction(fraction: string, most = 24): string {
  const cut = (digits: string): string =>
    digits.length <= most
      ? digits
      : `${digits.slice(0, 6)}…${digits.slice(-3)} (${digits.length}\u00a0digits)`;
  const parts = fraction.split("/");
  return parts.map(cut).join(parts.some((part) => part.length > most) ? " / " : "/");
}

/** For a height on the chart. Rounding never turns a chance into 0%. */
export function share(value: number): string {
  if (value > 0 && value < 1e-302) return "<1e-300%";
  if (value > 0 && value < 1e-5) return `${Number((100 * value).toPrecision(3)).toExponential()}%`;
  if (value >= 0.99995 && value < 1) return ">99.99%";
  return `${decimal(100 * value, value < 0.1 ? 3 : 4)}%`;
}

export function oneIn(fraction: string): string {
  const odds = 1 / fractionValue(fraction);
  if (fraction === "0") return "";
  if (!Number.isFinite(odds)) return "> 1e300";
  if (odds >= 1e9) return odds.toExponential(2);
  return odds < 1000 ? decimal(odds, 3) : Math.round(odds).toLocaleString("en");
}

export function interval(chances: Chances, index: number): string {
  return chances.outcomes[index]?.interval?.map(share).join(" to ") ?? "";
}

/** What the tooltip adds to a bar's percentage. */
export function detail(chances: Chances, mode: Mode, index: number): string {
  const { samples, exact } = chances.distribution;
  const fraction = chances.fraction(mode, index);
  if (samples) {
    const count = Math.round(fractionValue(fraction) * samples).toLocaleString("en");
    const range = mode === "exactly" ? interval(chances, index) : "";
    return `${count} of ${samples.toLocaleString("en")} samples\n${range && `95%: ${range}`}`;
  }
  if (exact && fraction === "0") return "never";
  if (fraction === "1") return "always";
  const odds = fraction === "0" ? "" : `\n1 in ${oneIn(fraction)}`;
  return `${exact ? "" : "≥ "}${shortFraction(fraction, 80)}${odds}`;
}

/** In percentage points. */
export function change(from: string, to: string): string {
  if (from === to) return "";
  const points = 100 * (fractionValue(to) - fractionValue(from));
  const size = Math.abs(points);
  if (size < 1e-9) return "≈ 0";
  return `${points > 0 ? "+" : "−"}${size < 1 ? size.toPrecision(3) : size.toFixed(2)}`;
}
