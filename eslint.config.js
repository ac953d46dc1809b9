import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  {
    files: ["server/web/**", "server/tests/browser/**"],
    languageOptions: { globals: globals.browser },
  },
  { ignores: ["server/web/**"], languageOptions: { globals: globals.node } },
];
