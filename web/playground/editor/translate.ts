// Between the protocol's shapes, which count from 0, and Monaco's, which count from 1.
import * as lsp from "vscode-languageserver-protocol/browser";
import { sourceUri } from "../files";
import { monaco } from "./monaco";

export const toPosition = ({ lineNumber, column }: monaco.IPosition): lsp.Position => ({
  line: lineNumber - 1,
  character: column - 1,
});

export const toRange = (range: monaco.Range): lsp.Range => ({
  start: toPosition(range.getStartPosition()),
  end: toPosition(range.getEndPosition()),
});

export const fromPosition = ({ line, character }: lsp.Position) => new monaco.Position(line + 1, character + 1);

export const fromRange = ({ start, end }: lsp.Range) =>
  monaco.Range.fromPositions(fromPosition(start), fromPosition(end));

export const fromEdit = ({ range, newText }: lsp.TextEdit) => ({ range: fromRange(range), text: newText });

/** The source is the only file that can change. */
export const editsOf = (edit: lsp.WorkspaceEdit | null | undefined) => (edit?.changes?.[sourceUri] ?? []).map(fromEdit);

/** Monaco refuses it if the text is no longer of that version. */
export function fromWorkspaceEdit(edit: lsp.WorkspaceEdit | null, versionId: number): monaco.languages.WorkspaceEdit {
  return { edits: editsOf(edit).map((textEdit) => ({ resource: monaco.Uri.parse(sourceUri), textEdit, versionId })) };
}

export function fromDiagnostic({
  range,
  severity,
  message,
  code,
  relatedInformation = [],
}: lsp.Diagnostic): monaco.editor.IMarkerData {
  return {
    ...fromRange(range).toJSON(),
    severity: severity === lsp.DiagnosticSeverity.Error ? monaco.MarkerSeverity.Error : monaco.MarkerSeverity.Warning,
    message,
    code: code?.toString(),
    relatedInformation: relatedInformation
      .filter(({ location }) => location.uri === sourceUri)
      .map((note) => ({
        ...fromRange(note.location.range).toJSON(),
        resource: monaco.Uri.parse(sourceUri),
        message: note.message,
      })),
  };
}

/** The two number the same names differently. */
export function fromCompletionKind(kind: lsp.CompletionItemKind | undefined): monaco.languages.CompletionItemKind {
  const [name = "Text"] = Object.entries(lsp.CompletionItemKind).find(([, number]) => number === kind) ?? [];
  return monaco.languages.CompletionItemKind[name as keyof typeof monaco.languages.CompletionItemKind];
}
