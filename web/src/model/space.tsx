// The search space of a view: what is unknown, and so is tried.
//
// Keys, after the view's name and a dot: "seeds" and "within" are ranges, "seed" and "state" start
// points, "unknown" is params apart by spaces (NAME or NAME=A..B), and "all-states" is on if set.
import type { JSX } from "preact";
import { type Address, update, useAddress } from "../address";
import { type Option, optional, switched } from "../engine/protocol";
import { Field, Select, Toggle } from "../ui/controls";
import { type Outline, type Param, useOutline } from "./outline";

export interface Space {
  options: Option[];
  /** The params that are unknown, and so must not be set. */
  free: string[];
}

// They exclude one another.
const STARTS = ["seeds", "all-states", "seed", "state"] as const;
type Start = (typeof STARTS)[number] | "none";

export const SPACE_KEYS = [...STARTS, "within", "unknown"] as const;

const START_NAMES: Record<Start, string> = {
  seeds: "Any seed in a range",
  "all-states": "Any state at all",
  seed: "A seed that I know",
  state: "A state that I know",
  none: "The model's initial state",
};

/** A range to begin with, which the seed's type can hold. */
export function someSeeds(outline: Outline | undefined): string {
  const seed = outline?.functions.find(({ name }) => name === "seed");
  const type = (seed?.arguments[0] ?? outline?.state[0])?.type ?? "";
  return /(?<!\d)8|char|byte/.test(type) ? "all" : "0..9999";
}

function startOf(address: Address, view: string): Start {
  const isOn = (key: string): boolean => {
    const text = address[`${view}.${key}`];
    return key === "all-states" ? Boolean(text) : text !== undefined;
  };
  return STARTS.find(isOn) ?? "none";
}

function unknownsOf(address: Address, view: string): string[] {
  return (address[`${view}.unknown`] ?? "").split(/[\s,]+/).filter(Boolean);
}

function nameOf(unknown: string): string {
  return unknown.replace(/=.*/, "");
}

export function spaceOf(address: Address, view: string): Space {
  const start = startOf(address, view);
  const unknowns = unknownsOf(address, view);
  const options = [
    ...(start === "all-states"
      ? switched(start, true)
      : optional(start, address[`${view}.${start}`])),
    ...optional("within", address[`${view}.within`]),
    ...unknowns.map((unknown): Option => ["unknown", unknown]),
  ];
  return { options, free: unknowns.map(nameOf) };
}

function startsFor(outline: Outline | undefined, present: Start): Start[] {
  const hasState = outline?.state.length !== 0;
  const canSeed = !outline || outline.has_seed || outline.state.length === 1;
  const suits = (start: Start): boolean => (start.startsWith("seed") ? canSeed : hasState);
  return [...STARTS.filter((start) => start === present || suits(start)), "none"];
}

function UnknownParams({ view, params }: { view: string; params: Param[] }): JSX.Element {
  const unknowns = unknownsOf(useAddress(), view);
  const write = (list: string[]): void =>
    update({ [`${view}.unknown`]: list.join(" ") || undefined });
  const toggle = (name: string, isOn: boolean): void =>
    write(isOn ? [...unknowns, name] : unknowns.filter((one) => nameOf(one) !== name));
  const narrow = (name: string, text: string): void => {
    const range = text.replace(/[\s,]/g, "");
    write(unknowns.map((one) => (nameOf(one) !== name ? one : range ? `${name}=${range}` : name)));
  };
  const free = unknowns.map(nameOf);
  const names = [...new Set([...params.map(({ name }) => name), ...free])];
  return (
    <div class="fields">
      <div class="field wide" role="group" aria-label="Unknown params">
        <span>Try every value of</span>
        <div class="row">
          {names.map((name) => (
            <Toggle
              key={name}
              label={name}
              value={free.includes(name)}
              onChange={(isOn) => toggle(name, isOn)}
            />
          ))}
        </div>
      </div>
      {unknowns.map((unknown) => {
        const name = nameOf(unknown);
        const param = params.find((one) => one.name === name);
        return (
          <Field
            key={name}
            label={`Range of ${name}`}
            size={14}
            placeholder={param?.low === undefined ? "all" : `${param.low}..${param.high}`}
            value={unknown.slice(name.length + 1)}
            onChange={(range) => narrow(name, range)}
          />
        );
      })}
    </div>
  );
}

/** `none` names the choice of no start point, where that has another meaning in the view. */
export function SpaceFields({ view, none }: { view: string; none?: string }): JSX.Element {
  const address = useAddress();
  const outline = useOutline();
  const start = startOf(address, view);
  const bind = (key: string) => ({
    value: address[`${view}.${key}`] ?? "",
    onChange: (text: string) => update({ [`${view}.${key}`]: text }),
  });
  const choose = (next: Start): void => {
    const first = { seeds: someSeeds(outline), "all-states": "1", seed: "1", state: "" };
    const keys = STARTS.map((key) => [`${view}.${key}`, key === next ? first[key] : undefined]);
    update(Object.fromEntries(keys) as Address);
  };
  const names = { ...START_NAMES, none: none ?? START_NAMES.none };
  const choices = startsFor(outline, start).map((one) => [one, names[one]] as const);
  const example = outline?.state.map(({ name }) => `${name}=…`).join(",");
  const params = outline?.params ?? [];
  return (
    <>
      {(choices.length > 1 || address[`${view}.within`]) && (
        <div class="fields">
          <Select label="Start from" value={start} choices={choices} onChange={choose} />
          {start === "seeds" && (
            <Field label="Seeds" placeholder="0..1e6, all, or dates" {...bind("seeds")} />
          )}
          {start === "seed" && <Field label="Seed" placeholder="42" {...bind("seed")} />}
          {start === "state" && <Field label="State" placeholder={example} {...bind("state")} />}
          <Field
            label="Steps taken first"
            size={18}
            placeholder="none, or 0..999"
            {...bind("within")}
          />
        </div>
      )}
      {(params.length > 0 || address[`${view}.unknown`]) && (
        <UnknownParams view={view} params={params} />
      )}
    </>
  );
}
