// Monaco's language features, each answered by the server.
import * as lsp from "vscode-languageserver-protocol/browser";
import type { Subject } from "../../../editors/vscode/src/protocol";
import { messageOf } from "../failures";
import { type Client, textDocument } from "../client";
import { slangLanguage } from "./colors";
import { monaco } from "./monaco";
import {
  editsOf,
  fromCompletionKind,
  fromEdit,
  fromPosition,
  fromRange,
  fromWorkspaceEdit,
  toPosition,
  toRange,
} from "./translate";

const { languages } = monaco;
/** Not the library's files, which have no diagnostics and cannot change. */
const source = { language: slangLanguage, pattern: "/project/*" };
const anySlang = slangLanguage;

const refactorCommand = "patois.refactor";
const refactorRequest = new lsp.RequestType<unknown, lsp.WorkspaceEdit, void>("patois/refactor");

const documentOf = (model: monaco.editor.ITextModel) => ({ textDocument: { uri: model.uri.toString() } });
const at = (model: monaco.editor.ITextModel, position: monaco.Position) => ({
  ...documentOf(model),
  position: toPosition(position),
});

/** A request that was cancelled, or that failed, shows nothing. */
const quietly = <Result>(reply: Promise<Result>) => reply.catch(() => null);

/** Monaco shows only the files that it has a model for. */
async function fromLocations(client: Client, found: lsp.Location[] | null): Promise<monaco.languages.Location[]> {
  const locations = (found ?? []).map(({ uri, range }) => ({ uri: monaco.Uri.parse(uri), range: fromRange(range) }));
  for (const { uri } of locations) {
    const text = await client.textOf(uri.path);
    if (!monaco.editor.getModel(uri)) monaco.editor.createModel(text, slangLanguage, uri);
  }
  return locations;
}

function provideReading(client: Client, { semanticTokensProvider }: lsp.ServerCapabilities): void {
  languages.registerHoverProvider(anySlang, {
    async provideHover(model, position, cancel) {
      const hover = await quietly(client.request(lsp.HoverRequest.type, at(model, position), cancel));
      const value = (hover?.contents as lsp.MarkupContent | undefined)?.value;
      return value ? { contents: [{ value }], range: hover?.range && fromRange(hover.range) } : null;
    },
  });

  languages.registerDefinitionProvider(anySlang, {
    async provideDefinition(model, position, cancel) {
      const found = await quietly(client.request(lsp.DefinitionRequest.type, at(model, position), cancel));
      return fromLocations(client, found as lsp.Location[] | null);
    },
  });

  languages.registerReferenceProvider(source, {
    async provideReferences(model, position, context, cancel) {
      const params = { ...at(model, position), context };
      return fromLocations(client, await quietly(client.request(lsp.ReferencesRequest.type, params, cancel)));
    },
  });

  languages.registerDocumentHighlightProvider(source, {
    async provideDocumentHighlights(model, position, cancel) {
      const found = await quietly(client.request(lsp.DocumentHighlightRequest.type, at(model, position), cancel));
      return found?.map(({ range }) => ({ range: fromRange(range) }));
    },
  });

  if (semanticTokensProvider)
    languages.registerDocumentSemanticTokensProvider(source, {
      getLegend: () => semanticTokensProvider.legend,
      async provideDocumentSemanticTokens(_model, _last, cancel) {
        const tokens = await quietly(client.request(lsp.SemanticTokensRequest.type, { textDocument }, cancel));
        return tokens && { data: Uint32Array.from(tokens.data) };
      },
      releaseDocumentSemanticTokens: () => undefined,
    });
}

function provideTyping(client: Client, offered: lsp.ServerCapabilities): void {
  languages.registerCompletionItemProvider(source, {
    triggerCharacters: offered.completionProvider?.triggerCharacters,
    async provideCompletionItems(model, position, { triggerKind, triggerCharacter }, cancel) {
      const word = model.getWordUntilPosition(position);
      const typed = monaco.Range.fromPositions(position.with(undefined, word.startColumn), position);
      const context = { triggerKind: (triggerKind + 1) as lsp.CompletionTriggerKind, triggerCharacter };
      const reply = await quietly(
        client.request(lsp.CompletionRequest.type, { ...at(model, position), context }, cancel),
      );
      const list = reply as lsp.CompletionList | null;

      const suggestions = (list?.items ?? []).map(({ label, kind, sortText, detail, documentation, textEdit }) => ({
        label,
        sortText,
        detail,
        documentation: documentation as string | undefined,
        kind: fromCompletionKind(kind),
        insertText: label,
        range: textEdit ? fromRange((textEdit as lsp.TextEdit).range) : typed,
      }));
      return { suggestions, incomplete: list?.isIncomplete };
    },
  });

  languages.registerSignatureHelpProvider(source, {
    signatureHelpTriggerCharacters: offered.signatureHelpProvider?.triggerCharacters,
    async provideSignatureHelp(model, position, cancel) {
      const help = await quietly(client.request(lsp.SignatureHelpRequest.type, at(model, position), cancel));
      return help && { value: help as monaco.languages.SignatureHelp, dispose: () => undefined };
    },
  });
}

function provideChanges(client: Client): void {
  languages.registerRenameProvider(source, {
    async resolveRenameLocation(model, position, cancel) {
      try {
        const range = fromRange(
          (await client.request(lsp.PrepareRenameRequest.type, at(model, position), cancel)) as lsp.Range,
        );
        return { range, text: model.getValueInRange(range) };
      } catch (refusal) {
        return { range: monaco.Range.fromPositions(position), text: "", rejectReason: messageOf(refusal) };
      }
    },
    async provideRenameEdits(model, position, newName, cancel) {
      const version = model.getVersionId();
      try {
        return fromWorkspaceEdit(
          await client.request(lsp.RenameRequest.type, { ...at(model, position), newName }, cancel),
          version,
        );
      } catch (refusal) {
        client.messages.fire(`Cannot rename: ${messageOf(refusal)}`);
        return { edits: [] };
      }
    },
  });

  languages.registerDocumentFormattingEditProvider(source, {
    async provideDocumentFormattingEdits(_model, { tabSize, insertSpaces }, cancel) {
      const params = { textDocument, options: { tabSize, insertSpaces } };
      return (await quietly(client.request(lsp.DocumentFormattingRequest.type, params, cancel)))?.map(fromEdit);
    },
  });

  languages.registerCodeActionProvider(source, {
    async provideCodeActions(model, range, { only }, cancel) {
      const version = model.getVersionId();
      const params = {
        textDocument,
        range: toRange(range),
        context: { diagnostics: [], only: only ? [only] : undefined },
      };
      const found = ((await quietly(client.request(lsp.CodeActionRequest.type, params, cancel))) ??
        []) as lsp.CodeAction[];

      const actions = found
        .filter(({ edit, command }) => edit ?? command?.command === refactorCommand)
        .map(({ title, kind, isPreferred, edit, command }) => ({
          title,
          kind,
          isPreferred,
          edit: edit && fromWorkspaceEdit(edit, version),
          command: command && { id: refactorCommand, title, arguments: [model, command.arguments?.[0]] },
        }));
      return { actions, dispose: () => undefined };
    },
  });

  monaco.editor.registerCommand(refactorCommand, (_, model: monaco.editor.ITextModel, params: unknown) => {
    const version = model.getVersionId();
    client.request(refactorRequest, params).then(
      (edit) => {
        if (model.getVersionId() === version) applyEdits(model, editsOf(edit));
      },
      (refusal: unknown) => {
        client.messages.fire(`Cannot refactor: ${messageOf(refusal)}`);
      },
    );
  });
}

/** As one step, which can be undone. */
export function applyEdits(
  model: monaco.editor.ITextModel,
  edits: monaco.editor.IIdentifiedSingleEditOperation[],
): void {
  model.pushStackElement();
  model.pushEditOperations(null, edits, () => null);
  model.pushStackElement();
}

export type LensListener = (command: string, subject: Subject) => void;

function provideLenses(client: Client, onLens: LensListener): void {
  const lensCommand = "patois.lens";
  monaco.editor.registerCommand(lensCommand, (_, command: string, subject: Subject) => {
    onLens(command, subject);
  });

  const lenses: monaco.languages.CodeLensProvider = {
    onDidChange: (listener) =>
      client.refreshed.event(() => {
        listener(lenses);
      }),
    async provideCodeLenses(_model, cancel) {
      const found = (await quietly(client.request(lsp.CodeLensRequest.type, { textDocument }, cancel))) ?? [];
      const shown = found.map(({ range, command }) => ({
        range: fromRange(range),
        command: command && {
          id: lensCommand,
          title: command.title,
          arguments: [command.command, command.arguments?.[0]],
        },
      }));
      return { lenses: shown };
    },
  };
  languages.registerCodeLensProvider(source, lenses);

  languages.registerInlayHintsProvider(source, {
    onDidChangeInlayHints: client.refreshed.event,
    async provideInlayHints(_model, range, cancel) {
      const found = await quietly(
        client.request(lsp.InlayHintRequest.type, { textDocument, range: toRange(range) }, cancel),
      );
      const hints = (found ?? []).map(({ position, label, tooltip, paddingLeft }) => ({
        position: fromPosition(position),
        label: label as string,
        tooltip: tooltip as string | undefined,
        paddingLeft,
      }));
      return { hints, dispose: () => undefined };
    },
  });
}

export async function provideFeatures(client: Client, onLens: LensListener): Promise<void> {
  const offered = await client.offered();
  provideReading(client, offered);
  provideTyping(client, offered);
  provideChanges(client);
  provideLenses(client, onLens);
}
