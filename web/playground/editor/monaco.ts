// Monaco, with only the features that the playground uses.
import "monaco-editor/features/bracketMatching/register";
import "monaco-editor/features/clipboard/register";
import "monaco-editor/features/codeAction/register";
import "monaco-editor/features/codelens/register";
import "monaco-editor/features/codicon/register";
import "monaco-editor/features/comment/register";
import "monaco-editor/features/contextmenu/register";
import "monaco-editor/features/find/register";
import "monaco-editor/features/format/register";
import "monaco-editor/features/gotoError/register";
import "monaco-editor/features/gotoSymbol/register";
import "monaco-editor/features/hover/register";
import "monaco-editor/features/inlayHints/register";
import "monaco-editor/features/linesOperations/register";
import "monaco-editor/features/multicursor/register";
import "monaco-editor/features/parameterHints/register";
import "monaco-editor/features/quickCommand/register";
import "monaco-editor/features/readOnlyMessage/register";
import "monaco-editor/features/referenceSearch/register";
import "monaco-editor/features/rename/register";
import "monaco-editor/features/toggleTabFocusMode/register";
import "monaco-editor/features/unicodeHighlighter/register";
import "monaco-editor/features/wordHighlighter/register";
import "monaco-editor/features/wordOperations/register";
// No feature's own module brings these in.
import "monaco-editor/editor/contrib/gotoSymbol/browser/goToCommands";
import "monaco-editor/editor/contrib/semanticTokens/browser/documentSemanticTokens";
import "monaco-editor/editor/contrib/suggest/browser/suggestController";
import * as monaco from "monaco-editor/editor";

Object.assign(globalThis, { MonacoEnvironment: { getWorker: () => new Worker("editor-worker.js") } });

export { monaco };

export const commonOptions: monaco.editor.IStandaloneEditorConstructionOptions = {
  automaticLayout: true,
  fontFamily: getComputedStyle(document.documentElement).getPropertyValue("--mono"),
  fontSize: 13,
  lineHeight: 20,
  lineNumbersMinChars: 3,
  lineDecorationsWidth: 18,
  minimap: { enabled: false },
  padding: { top: 12, bottom: 12 },
  scrollBeyondLastLine: false,
  scrollbar: {
    alwaysConsumeMouseWheel: false,
    verticalScrollbarSize: 10,
    horizontalScrollbarSize: 10,
    useShadows: false,
  },
  overviewRulerBorder: false,
  fixedOverflowWidgets: true,
};

/** Tab indents, so Escape leaves an editor when it has nothing else to close. */
export function leaveOnEscape(editor: monaco.editor.IStandaloneCodeEditor, leave: () => void): void {
  const open = [
    "suggestWidgetVisible",
    "parameterHintsVisible",
    "findWidgetVisible",
    "renameInputVisible",
    "codeActionMenuVisible",
    "markersNavigationVisible",
    "referenceSearchVisible",
    "editorHoverVisible",
    "messageVisible",
    "editorHasSelection",
    "editorHasMultipleSelections",
  ];
  editor.addAction({
    id: "patois.leave",
    label: "Leave the Editor",
    keybindings: [monaco.KeyCode.Escape],
    keybindingContext: open.map((key) => `!${key}`).join(" && "),
    run: leave,
  });
}
