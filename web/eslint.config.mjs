import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["*.js", "tests/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["tests/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
