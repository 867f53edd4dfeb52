// Keeps a part that fails to draw from blanking the page.
import { Component, type ComponentChildren } from "preact";
import type { Address } from "../address";
import { Link } from "../ui/Link";

interface Props {
  /** Another address gets another try. */
  address: Address;
  children: ComponentChildren;
}

interface State {
  fault?: { address: Address; message: string };
}

export class Boundary extends Component<Props, State> {
  override componentDidCatch(error: unknown): void {
    reportError(error);
    this.setState({ fault: { address: this.props.address, message: String(error) } });
  }

  override render(): ComponentChildren {
    const { fault } = this.state;
    if (fault?.address !== this.props.address) return this.props.children;
    return (
      <div class="notice error" role="alert">
        <p>This part of the page could not be drawn: {fault.message}</p>
        <p>
          The address still holds your work. Go back, or <Link to={{}}>start afresh</Link>.
        </p>
      </div>
    );
  }
}
