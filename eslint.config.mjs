import js from "@eslint/js";
import globals from "globals";

export default [{ ignores: ["**/target/", "dist/"] }, js.configs.recommended, { languageOptions: { globals: globals.node } }];
