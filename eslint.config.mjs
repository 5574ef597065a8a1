import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["**/target/", "dist/"] },
  js.configs.recommended,
  ...typescript.configs.strict.map((config) => ({ ...config, files: ["**/*.ts", "**/*.mts"] })),
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["optimizer/wasm/tests/run/harness.js"], languageOptions: { sourceType: "script" } },
];
