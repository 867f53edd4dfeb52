import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import typescript from "typescript-eslint";

const MARKUP =
  "/^(innerHTML|outerHTML|insertAdjacentHTML|dangerouslySetInnerHTML|createContextualFragment)$/";

export default typescript.config(
  js.configs.recommended,
  {
    files: ["src/**/*.{ts,tsx}"],
    extends: [typescript.configs.strict],
    plugins: { "react-hooks": hooks },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: `:matches(Identifier, JSXIdentifier)[name=${MARKUP}]`,
          message: "Model text, card names and messages must stay text.",
        },
      ],
    },
  },
  {
    files: ["**/*.mjs"],
    languageOptions: {
      // Node's, and those of the page for what tests evaluate there.
      globals: Object.fromEntries(
        "process console Buffer URL URLSearchParams setTimeout performance window document location"
          .split(" ")
          .map((name) => [name, "readonly"]),
      ),
    },
  },
);
