import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["build", "*/web/dist"]),
  js.configs.recommended,
  typescript.configs.strict,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  { ignores: ["tests/web/*pages/**"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["tests/web/*pages/**"], languageOptions: { globals: globals.browser } },
);
