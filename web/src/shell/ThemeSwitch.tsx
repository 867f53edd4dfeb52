import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { recall, remember } from "../storage";

const THEMES = { system: "System theme", light: "Light", dark: "Dark" };

export function ThemeSwitch(): JSX.Element {
  const [theme, setTheme] = useState(
    () => Object.keys(THEMES).find((name) => name === recall("theme")) ?? "system",
  );
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  const choose = (name: string): void => {
    remember("theme", name);
    setTheme(name);
  };
  return (
    <select aria-label="Theme" value={theme} onChange={(e) => choose(e.currentTarget.value)}>
      {Object.entries(THEMES).map(([name, label]) => (
        <option key={name} value={name}>
          {label}
        </option>
      ))}
    </select>
  );
}
