import "./ui/theme.css";
import "./ui/ui.css";
import { render } from "preact";
import { App } from "./shell/App";
import { remember } from "./storage";

remember("path", location.pathname);
render(<App />, document.body);
