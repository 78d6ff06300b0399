// The list under the editor: each diagnostic, with the server's fix.
import * as lsp from "vscode-languageserver-protocol/browser";
import { element } from "../../../editors/vscode/webview/element";
import { type Client, textDocument } from "../client";
import { byId } from "../page";
import type { SourceEditor } from "./source";
import { fromPosition } from "./translate";

const mostListed = 50;
/** The server checks each fix that it offers, which takes time. */
const mostFixed = 3;

export class Problems {
  private readonly list = byId("problems", HTMLElement);

  constructor(
    private readonly client: Client,
    private readonly editor: SourceEditor,
  ) {}

  show(diagnostics: lsp.Diagnostic[]): void {
    const rows = diagnostics.slice(0, mostListed).map((diagnostic, index) => {
      const row = this.rowFor(diagnostic);
      if (index < mostFixed)
        void this.fixButton(diagnostic).then((button) => {
          if (button) row.append(button);
        });
      return row;
    });
    this.list.replaceChildren(...(rows.length > 0 ? rows : [element("li", { className: "clean" }, "No problems")]));
  }

  async fixButton({ range }: lsp.Diagnostic): Promise<HTMLButtonElement | undefined> {
    const text = this.editor.text;
    const params = { textDocument, range, context: { diagnostics: [], only: [lsp.CodeActionKind.QuickFix] } };
    const found = await this.client.request(lsp.CodeActionRequest.type, params).catch(() => null);
    const { title = "", edit } = (found?.[0] ?? {}) as Partial<lsp.CodeAction>;
    if (!edit) return undefined;

    const onclick = () => {
      if (this.editor.text === text) this.editor.apply(edit);
    };
    return element("button", { className: "fix", onclick }, title);
  }

  private rowFor({ range, severity, message }: lsp.Diagnostic): HTMLElement {
    const onclick = () => {
      this.editor.reveal(fromPosition(range.start));
    };
    const kind = severity === lsp.DiagnosticSeverity.Error ? "error" : "warning";
    const place = element("b", {}, `Line ${range.start.line + 1}: ${kind}`);
    return element(
      "li",
      { className: kind },
      element("button", { className: "problem", onclick }, place, " ", message),
    );
  }
}
