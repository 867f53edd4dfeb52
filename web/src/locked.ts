// A link from another run of the server has a stale token. If this browser has since been given
// the current one, the link's view opens under that.
import { recall } from "./storage";

const path = recall("path");
if (path && /^\/\w+\/$/.test(path) && path !== location.pathname)
  location.replace(path + location.hash);
