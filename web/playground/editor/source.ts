// The editor of the source. It also shows the library's files, where a definition leads into one.
import type * as lsp from "vscode-languageserver-protocol/browser";
import { baseName } from "../../../editors/vscode/src/places";
import { sourceUri } from "../files";
import { byId } from "../page";
import { slangLanguage } from "./colors";
import { applyEdits } from "./features";
import { commonOptions, leaveOnEscape, monaco } from "./monaco";
import { editsOf, fromDiagnostic } from "./translate";

export class SourceEditor {
  private readonly model = monaco.editor.createModel("", slangLanguage, monaco.Uri.parse(sourceUri));
  private readonly editor = monaco.editor.create(byId("editor", HTMLElement), {
    ...commonOptions,
    model: this.model,
    ariaLabel: "Slang source. Escape leaves the editor.",
    wordWrap: "on",
    wrappingIndent: "indent",
    wordWrapBreakAfterCharacters: " \t,;",
    wordBasedSuggestions: "off",
    "semanticHighlighting.enabled": true,
    bracketPairColorization: { enabled: false },
  });
  private readonly lostLines = this.editor.createDecorationsCollection();
  /** Where the source was left for the library. */
  private left: monaco.editor.ICodeEditorViewState | null = null;

  constructor(leave: () => void) {
    this.model.updateOptions({
      bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
    });
    leaveOnEscape(this.editor, leave);
    byId("back", HTMLButtonElement).onclick = () => {
      this.show(this.model);
      this.editor.focus();
    };

    monaco.editor.registerEditorOpener({
      openCodeEditor: (_, uri, place) => {
        const model = monaco.editor.getModel(uri);
        if (!model || !place) return false;
        this.reveal(monaco.Range.isIRange(place) ? monaco.Range.getStartPosition(place) : place, model);
        return true;
      },
    });
  }

  get text(): string {
    return this.model.getValue();
  }

  onChange(listener: () => void): void {
    this.model.onDidChangeContent(listener);
  }

  /** Another program, with no history. */
  open(text: string): void {
    this.show(this.model);
    this.model.setValue(text);
    this.showDiagnostics([]);
    this.editor.setScrollPosition({ scrollTop: 0, scrollLeft: 0 });
  }

  /** It can be undone. */
  replace(text: string): void {
    if (text !== this.text) applyEdits(this.model, [{ range: this.model.getFullModelRange(), text }]);
  }

  apply(edit: lsp.WorkspaceEdit): void {
    const edits = editsOf(edit);
    applyEdits(this.model, edits);
    if (edits[0]) this.reveal(edits[0].range.getStartPosition());
  }

  reveal(position: monaco.IPosition, model = this.model): void {
    this.show(model);
    this.editor.setPosition(position);
    this.editor.revealPositionInCenterIfOutsideViewport(position);
    this.editor.focus();
  }

  showDiagnostics(diagnostics: lsp.Diagnostic[]): void {
    const markers = diagnostics.map(fromDiagnostic);
    monaco.editor.setModelMarkers(this.model, "patois", markers);

    const lost = this.editor.getModel() === this.model ? markers.filter(({ code }) => code === "lost-gradient") : [];
    this.lostLines.set(lost.map((range) => ({ range, options: { isWholeLine: true, className: "lost-line" } })));
  }

  private show(model: monaco.editor.ITextModel): void {
    const last = this.editor.getModel();
    if (model === last) return;

    const isLibrary = model !== this.model;
    if (last === this.model) this.left = this.editor.saveViewState();
    this.editor.setModel(model);
    this.editor.updateOptions({ readOnly: isLibrary });
    if (!isLibrary) this.editor.restoreViewState(this.left);

    byId("library", HTMLElement).hidden = !isLibrary;
    byId("library-name", HTMLElement).textContent = baseName(model.uri.path);
  }
}
