import type { JSX } from "preact";
import { type Address, linkTo, navigate } from "../address";

type Props = { to: Address } & Omit<JSX.IntrinsicElements["a"], "href" | "onClick">;

/** A real link, so it can be copied or opened in a new tab. */
export function Link({ to, ...rest }: Props): JSX.Element {
  const follow = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    if (linkTo(to) !== location.hash) navigate(to);
    scrollTo(0, 0);
  };
  return <a {...rest} href={linkTo(to)} onClick={follow} />;
}
