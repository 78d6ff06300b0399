import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

const grammarWords = "alias choice field grammar optional prec repeat repeat1 seq token".split(" ");

export default defineConfig(
  js.configs.recommended,
  { files: ["**/*.{js,mjs}"], languageOptions: { globals: globals.node } },
  {
    files: ["grammar/grammar.js"],
    languageOptions: { globals: Object.fromEntries(grammarWords.map((word) => [word, "readonly"])) },
    rules: { "no-control-regex": "off" },
  },
  { files: ["**/*.d.ts"], extends: [typescript.configs.strict] },
  {
    files: ["editors/vscode/**/*.ts", "web/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }] },
  },
);
