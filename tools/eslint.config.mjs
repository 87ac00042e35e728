import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    // The scripts run in visitors' browsers, so they keep to older syntax.
    languageOptions: {ecmaVersion: 2020, globals: globals.browser},
    rules: {"eqeqeq": "error", "no-implicit-globals": "error", "prefer-const": "error"},
  },
];
