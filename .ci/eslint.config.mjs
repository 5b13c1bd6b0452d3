// `.ci/run` copies this beside the packages that it installs.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["formats/**/*.js", "tests/**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["bindings/**/*.js", "web/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
];
