import "./shell.css";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { type Address, update, useAddress } from "../address";
import { ModelPane } from "../model/ModelPane";
import { ModelProvider } from "../model/ModelProvider";
import { Link } from "../ui/Link";
import { Featured } from "../views/library/Featured";
import { Boundary } from "./Boundary";
import { Header } from "./Header";
import { ReadyQuestions } from "./ReadyQuestions";
import { completion, WELCOME } from "./routes";
import { type View, VIEWS } from "./views";

// A link to "#main" would replace the address.
function skipToView(event: Event): void {
  event.preventDefault();
  document.querySelector("main")?.focus();
}

function NoSuchView({ address }: { address: Address }): JSX.Element {
  return (
    <p class="notice warning" role="alert">
      There is no view named “{address.view}”. Choose one above, or{" "}
      <Link to={{}}>start afresh</Link>.
    </p>
  );
}

function Work({ address, view }: { address: Address; view?: View }): JSX.Element {
  const main = (
    <main id="main" class="view" tabIndex={-1}>
      {view?.hasModel && <ReadyQuestions key={view.name} />}
      <Boundary address={address}>
        {view ? <view.Body /> : <NoSuchView address={address} />}
      </Boundary>
    </main>
  );
  if (!view?.hasModel) return <div class="work">{main}</div>;
  return (
    <ModelProvider key={address.model ?? address.name}>
      <div class="work with-model" data-view={view.name}>
        {main}
        <Boundary address={address}>
          <ModelPane />
        </Boundary>
      </div>
    </ModelProvider>
  );
}

export function App(): JSX.Element {
  const address = useAddress();
  const view = VIEWS.find(({ name }) => name === address.view);
  const missing = completion(address);
  const title = [view?.hasModel && (address.model ?? address.name), view?.title, "unroll"]
    .filter(Boolean)
    .join(" · ");
  useLayoutEffect(() => {
    if (missing) update(missing);
  });
  useLayoutEffect(() => {
    document.title = title;
  }, [title]);
  return (
    <>
      <a class="skip" href="#main" onClick={skipToView}>
        Skip to the view
      </a>
      <Header address={address} view={view} />
      {address[WELCOME] && <Featured />}
      <Boundary address={address}>{!missing && <Work address={address} view={view} />}</Boundary>
      <footer class="muted">
        Everything is worked out on this computer. <a href="licences.txt">Licences</a>
      </footer>
    </>
  );
}
