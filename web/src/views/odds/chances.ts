// Distributions laid over the same values, with exact chances of "at least" and "at most".
import { fractionValue } from "../../ui/format";
import type { Distribution, Outcome } from "./answer";

export type Mode = "exactly" | "at-least" | "at-most";

const INTEGER = /^-?\d+$/;
const NUMBER = /^(-?\d|-?inf$|nan$)/;
// Up to this many impossible values get a place on the axis, so that holes show.
const MOST_HOLES = 200;

function gcd(a: bigint, b: bigint): bigint {
  while (b) [a, b] = [b, a % b];
  return a;
}

function partsOf(fraction: string): [top: bigint, bottom: bigint] {
  const [top = "0", bottom = "1"] = fraction.split("/");
  return [BigInt(top), BigInt(bottom)];
}

function compareNumbers(a: string, b: string): number {
  if (INTEGER.test(a) && INTEGER.test(b)) return Number(BigInt(a) - BigInt(b));
  if (a === "nan" || b === "nan") return Number(a === "nan") - Number(b === "nan");
  return Number(a.replace("inf", "Infinity")) - Number(b.replace("inf", "Infinity"));
}

function withHoles(values: string[]): string[] {
  if (!values.length || !values.every((value) => INTEGER.test(value))) return values;
  const low = BigInt(values[0] ?? 0);
  const length = Number(BigInt(values.at(-1) ?? 0) - low) + 1;
  if (length === values.length || length > values.length + MOST_HOLES) return values;
  return Array.from({ length }, (_, at) => String(low + BigInt(at)));
}

export function areNumbers(values: string[]): boolean {
  return values.every((value) => NUMBER.test(value));
}

/** Every value of any of the distributions, in order. */
export function valuesOf(distributions: Distribution[]): string[] {
  const lists = distributions.map(({ outcomes }) => outcomes.map(({ value }) => String(value)));
  const values = [...new Set(lists.flat())];
  if (!values.length) return values;
  if (values.every((value) => value === "true" || value === "false")) return ["false", "true"];
  if (!areNumbers(values)) return values;
  return withHoles(lists.length > 1 ? values.sort(compareNumbers) : values);
}

/** One distribution's chances, by a value's place in `values`. */
export class Chances {
  readonly outcomes: (Outcome | undefined)[];
  /** `below[i] / whole` is the chance of the first i values. Worked out when first needed. */
  private sums?: { below: bigint[]; whole: bigint };

  constructor(
    readonly distribution: Distribution,
    values: string[],
  ) {
    const byValue = new Map(distribution.outcomes.map((one) => [String(one.value), one]));
    this.outcomes = values.map((value) => byValue.get(value));
  }

  /** As floats, to draw. Only a certainty is 1, and only an impossibility 0. */
  heights(mode: Mode): number[] {
    const { outcomes, error_mass, left_out } = this.distribution;
    const certainAt = error_mass === "0" && left_out === "0" ? outcomes.length : Infinity;
    let [sum, count] = [0, 0];
    const add = (outcome: Outcome | undefined): number => {
      if (mode === "exactly") [sum, count] = [0, 0];
      if (outcome) [sum, count] = [sum + fractionValue(outcome.probability), count + 1];
      if (count && count === certainAt) return 1;
      return count && Math.max(Number.MIN_VALUE, Math.min(sum, 1 - Number.EPSILON));
    };
    if (mode === "at-least") return [...this.outcomes].reverse().map(add).reverse();
    return this.outcomes.map(add);
  }

  /** Exact, but in lowest terms only if it is "0" or "1". Reducing a huge fraction is slow. */
  ratio(mode: Mode, index: number): string {
    if (mode === "exactly") return this.outcomes[index]?.probability ?? "0";
    const { below, whole } = (this.sums ??= this.addUp());
    const [from, to] = mode === "at-most" ? [0, index + 1] : [index, this.outcomes.length];
    const top = (below[to] ?? 0n) - (below[from] ?? 0n);
    return top % whole ? `${top}/${whole}` : String(top / whole);
  }

  /** In lowest terms. */
  fraction(mode: Mode, index: number): string {
    const ratio = this.ratio(mode, index);
    if (mode === "exactly" || !ratio.includes("/")) return ratio;
    const [top, bottom] = partsOf(ratio);
    const divisor = gcd(top, bottom);
    return `${top / divisor}/${bottom / divisor}`;
  }

  private addUp(): { below: bigint[]; whole: bigint } {
    const parts = this.outcomes.map((outcome) => partsOf(outcome?.probability ?? "0"));
    const whole = parts.reduce((all, [, bottom]) => all * (bottom / gcd(all, bottom)), 1n);
    let sum = 0n;
    return { below: [0n, ...parts.map(([top, bottom]) => (sum += top * (whole / bottom)))], whole };
  }
}
