// The model beside a view: its params, then its text.
import "./model.css";
import type { JSX } from "preact";
import { Params } from "./Params";

export function ModelPane(): JSX.Element {
  return (
    <aside class="model-pane" aria-label="Model">
      <Params />
    </aside>
  );
}
