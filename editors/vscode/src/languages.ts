// Which documents the server is given: Slang always, and HLSL unless another extension looks after it.
import * as vscode from "vscode";
import { storedSchemes } from "./locations";

const unrealFiles = /\.us[fh]$/i;
const hlslFiles = /\.(hlsli?|fxh?|us[fh])$/i;

export const jobFiles = (): { scheme: string; pattern: string }[] =>
  storedSchemes().map((scheme) => ({ scheme, pattern: "**/*.job.json" }));

interface Manifest {
  isBuiltin?: boolean;
  activationEvents?: string[];
  contributes?: { languages?: { id?: string; extensions?: string[] }[] };
}

function claimsHlsl({ isBuiltin, activationEvents = [], contributes }: Manifest): boolean {
  const claims = contributes?.languages?.some(
    ({ id, extensions }) => id === "hlsl" || extensions?.some((ending) => hlslFiles.test(ending)),
  );
  return !isBuiltin && (claims === true || activationEvents.includes("onLanguage:hlsl"));
}

export class Languages {
  private served = ["slang"];

  constructor(private readonly context: vscode.ExtensionContext) {
    context.subscriptions.push(
      vscode.workspace.onDidOpenTextDocument((document) => {
        this.adopt(document);
      }),
    );
    this.update();
  }

  get selector(): { language: string; scheme: string }[] {
    return this.served.flatMap((language) => [...storedSchemes(), "untitled"].map((scheme) => ({ language, scheme })));
  }

  serves(document: vscode.TextDocument | undefined): document is vscode.TextDocument {
    return document !== undefined && vscode.languages.match(this.selector, document) > 0;
  }

  /** Looks at the setting and the other extensions again. True when the languages have changed. */
  update(): boolean {
    const choice = vscode.workspace.getConfiguration("patois").get<string>("hlsl", "auto");
    const isTaken = vscode.extensions.all.some(
      ({ id, packageJSON }) => id !== this.context.extension.id && claimsHlsl(packageJSON as Manifest),
    );
    const before = this.served.length;
    this.served = choice === "on" || (choice === "auto" && !isTaken) ? ["slang", "hlsl"] : ["slang"];

    void vscode.commands.executeCommand("setContext", "patois.languages", this.served);
    for (const document of vscode.workspace.textDocuments) this.adopt(document);
    return this.served.length !== before;
  }

  /** VS Code knows the other endings as HLSL by itself. */
  private adopt(document: vscode.TextDocument): void {
    if (this.served.includes("hlsl") && document.languageId === "plaintext" && unrealFiles.test(document.uri.path))
      void vscode.languages.setTextDocumentLanguage(document, "hlsl");
  }
}
