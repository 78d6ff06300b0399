// Syntax colours, from the extension's grammars. The server's semantic tokens then refine them.
import configuration from "../../../editors/vscode/language-configuration.json";
import generated from "../../../editors/vscode/syntaxes/generated.tmLanguage.json";
import slang from "../../../editors/vscode/syntaxes/slang.tmLanguage.json";
import type { Scheme } from "../theme";
import { monaco } from "./monaco";

export const slangLanguage = "slang";
/** HLSL, GLSL, CUDA and Metal: Slang's colours, with no server. */
export const cLikeLanguage = "c-like";
export const generatedLanguage = "generated";

type Rule = monaco.languages.IMonarchLanguageRule;

/** Monarch reads the patterns that are one match of one scope, and need no Unicode classes. */
function rulesOf(patterns: { name?: string; match?: string }[]): Rule[] {
  return patterns.flatMap(({ name, match }): Rule[] =>
    name && match && !match.includes("\\p{")
      ? [[RegExp(match.replaceAll("\\h", "[0-9a-fA-F]").replace("?i:", "?:")), name]]
      : [],
  );
}

const anyWord: Rule = [/\w+/, ""];

const slangTokens: monaco.languages.IMonarchLanguage = {
  tokenizer: {
    root: [
      [/\/\/.*/, "comment"],
      [/\/\*/, "comment", "@comment"],
      [/^\s*#\s*\w+/, "keyword"],
      [/"(?:[^"\\]|\\.)*"?/, "string"],
      ...rulesOf(slang.repository.literal.patterns),
      ...rulesOf(slang.repository.word.patterns),
      anyWord,
    ],
    comment: [
      [/\*\//, "comment", "@pop"],
      [/[^*]+|\*/, "comment"],
    ],
  },
};

const scopes = {
  comment: ["comment"],
  keyword: ["keyword", "storage", "variable.language", "constant.language"],
  type: [
    "storage.type.primitive",
    "entity.name.type",
    "type",
    "struct",
    "interface",
    "enum",
    "typeParameter",
    "namespace",
  ],
  call: ["entity.name.function", "function", "method"],
  literal: ["constant.numeric", "string", "enumMember", "macro"],
  attribute: ["decorator", "entity.other", "support", "keyword.other.derivative"],
  plain: ["variable", "parameter", "property"],
};

const palettes: Record<Scheme, Record<keyof typeof scopes | "paper" | "faint" | "line", string>> = {
  light: {
    comment: "#667085",
    keyword: "#7c3aed",
    type: "#0b7285",
    call: "#1d5fd1",
    literal: "#b4500a",
    attribute: "#b0267a",
    plain: "#1f2335",
    paper: "#ffffff",
    faint: "#8a90a5",
    line: "#f5f5fa",
  },
  dark: {
    comment: "#8b90ad",
    keyword: "#bb9af7",
    type: "#5fd0d8",
    call: "#7ab4ff",
    literal: "#e8b85c",
    attribute: "#f58fc4",
    plain: "#dfe1f0",
    paper: "#181926",
    faint: "#676b8a",
    line: "#1f2133",
  },
};

export function defineLanguages(): void {
  for (const id of [slangLanguage, cLikeLanguage, generatedLanguage]) {
    monaco.languages.register({ id });
    const root = [...rulesOf(generated.patterns), anyWord];
    monaco.languages.setMonarchTokensProvider(id, id === generatedLanguage ? { tokenizer: { root } } : slangTokens);
  }

  monaco.languages.setLanguageConfiguration(slangLanguage, {
    comments: configuration.comments as monaco.languages.CommentRule,
    brackets: configuration.brackets as monaco.languages.CharacterPair[],
    autoClosingPairs: configuration.autoClosingPairs,
  });
}

export function applyScheme(scheme: Scheme): void {
  const palette = palettes[scheme];
  const rules = Object.entries(scopes).flatMap(([role, tokens]) =>
    tokens.map((token) => ({ token, foreground: palette[role as keyof typeof scopes] })),
  );

  monaco.editor.defineTheme(`patois-${scheme}`, {
    base: scheme === "dark" ? "vs-dark" : "vs",
    inherit: false,
    rules: [{ token: "", foreground: palette.plain, background: palette.paper }, ...rules],
    colors: {
      "editor.background": palette.paper,
      "editor.foreground": palette.plain,
      "editor.lineHighlightBackground": palette.line,
      "editorWidget.background": palette.line,
      "scrollbarSlider.background": `${palette.faint}40`,
      "editorLineNumber.foreground": palette.faint,
      "editorCodeLens.foreground": palette.comment,
      "editorInlayHint.foreground": palette.comment,
    },
  });
  monaco.editor.setTheme(`patois-${scheme}`);
}
