import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./styles/theme.css";
import "./styles/shell.css";
import "./styles/controls.css";
import "./styles/figures.css";
import "./styles/panels.css";
import { render } from "preact";
import { App } from "./shell/app.tsx";
import { acceptDropsAndPastes } from "./shell/drop-and-paste.ts";
import { followAddress } from "./state/link.ts";

followAddress();
acceptDropsAndPastes();
render(<App />, document.body);
