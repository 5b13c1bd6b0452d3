// `.ci/run` copies this beside the packages that it installs.
import js from "@eslint/js";
import globals from "globals";

export default [js.configs.recommended, { files: ["**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } }];
