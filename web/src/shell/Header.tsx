import type { JSX } from "preact";
import { type Address, linkTo } from "../address";
import { CopyButton } from "../ui/CommandLine";
import { Link } from "../ui/Link";
import { tabAddress } from "./routes";
import { ThemeSwitch } from "./ThemeSwitch";
import { type View, VIEWS } from "./views";

export function Header({ address, view }: { address: Address; view?: View }): JSX.Element {
  return (
    <header class="shell-header">
      <Link class="brand" to={{}}>
        <img src="icon.svg" alt="" width={24} height={24} />
        unroll
      </Link>
      <nav aria-label="Views">
        {VIEWS.map((tab) => (
          <Link key={tab.name} to={tabAddress(address, tab)} aria-current={tab === view && "page"}>
            {tab.title}
          </Link>
        ))}
      </nav>
      <div class="tools">
        <CopyButton text={new URL(linkTo(address), location.href).href} label="Copy link" />
        <ThemeSwitch />
      </div>
    </header>
  );
}
