// Recovers a generator's state from what was seen, and predicts from it.
import "./crack.css";
import type { JSX } from "preact";
import { CommandLine } from "../../ui/CommandLine";
import { Evidence } from "./Evidence";
import { Observations } from "./Observations";
import { Prediction } from "./Prediction";
import { useCrack } from "./question";

export function CrackView(): JSX.Element {
  const crack = useCrack();
  return (
    <div class={`stack crack ${crack.job.state}-job`}>
      <div class="seen-and-told">
        <Observations crack={crack} />
        <Evidence crack={crack} />
      </div>
      <Prediction crack={crack} />
      <CommandLine request={crack.request} />
    </div>
  );
}
