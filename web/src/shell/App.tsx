import type { JSX } from "preact";
import { linkTo, useAddress } from "../address";
import { VIEWS } from "./views";

export function App(): JSX.Element {
  const address = useAddress();
  const view = VIEWS.find(({ name }) => name === address.view) ?? VIEWS[0];
  return (
    <>
      <nav class="row">
        {VIEWS.map(({ name, title }) => (
          <a key={name} href={linkTo({ ...address, view: name })}>
            {title}
          </a>
        ))}
      </nav>
      <main class="view">{view && <view.Body />}</main>
    </>
  );
}
