// The questions that a newcomer is offered first.
import "./library.css";
import type { JSX } from "preact";
import { useAddress } from "../../address";
import { FEATURED, opening } from "../../gallery";
import { Link } from "../../ui/Link";

export function Featured(): JSX.Element {
  const address = useAddress();
  return (
    <nav class="featured" aria-label="Featured questions">
      {FEATURED.map(({ title, featured, keys }) => (
        <Link key={title} to={opening(address, keys)}>
          <strong>{title}</strong>
          <span>{featured?.teaser}</span>
        </Link>
      ))}
    </nav>
  );
}
