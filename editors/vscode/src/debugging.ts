// Starts `patois dap` from a lens, a result or F5, and shows values and gradients in the source.
import * as vscode from "vscode";
import { isStored, sourceNamed, sourceNameOf } from "./locations";
import type { Launch, Subject } from "./protocol";
import { requireTrust, type Server } from "./server";
import { atCursor, nameOf, subjectFor, uriOf } from "./subjects";

const debugType = "patois";
const longestInlineValue = 48;

interface Variable {
  name: string;
  value: string;
}

interface Scope {
  name: string;
  line?: number;
  variablesReference: number;
}

/** What the extension remembers or asks for, to make a launch of a kernel or a function. */
export type LaunchOf = (subject: Subject) => Promise<Launch | undefined>;

function configurationOf(subject: Subject, launch: Launch): vscode.DebugConfiguration {
  const configuration = vscode.workspace.getConfiguration("patois").get<string>("configuration");
  const hasGoal = launch.findNaN ?? vscode.debug.breakpoints.some((each) => each.enabled);
  return {
    type: debugType,
    request: "launch",
    name: launch.grad ? `Gradient of ${nameOf(subject)}` : nameOf(subject),
    program: sourceNameOf(uriOf(subject)),
    stopOnEntry: !hasGoal,
    ...(configuration ? { configuration } : {}),
    ...(subject.overload ? { overload: subject.overload } : {}),
    ...launch,
  };
}

export async function debug(subject: Subject, launch: Launch | undefined): Promise<void> {
  requireTrust("dap");
  if (!launch) return;
  const uri = uriOf(subject);
  if (!isStored(uri)) throw new Error("save the file before you debug it.");
  await vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(uri), configurationOf(subject, launch));
}

export async function selectThread(): Promise<void> {
  const session = vscode.debug.activeDebugSession;
  const text = await vscode.window.showInputBox({
    title: "Thread to follow",
    placeHolder: "X, Y, Z of its SV_DispatchThreadID",
    validateInput: (typed) => (/^ *\d+ *(, *\d+ *){0,2}$/.test(typed) ? undefined : "Give one to three numbers."),
  });
  if (text) await session?.customRequest("patois/selectThread", { thread: text.split(",").map(Number) });
}

/** A Debug lens for each function that the server gave none. A generic one has no instance to run. */
export async function plainFunctionLenses(server: Server, uri: vscode.Uri): Promise<vscode.CodeLens[]> {
  const functions = await server.ask("patois/functions", subjectFor(uri));
  return functions
    .filter(
      ({ subject, forward, fragment }) => !forward && !fragment && /^[\p{L}\p{N}_.]+$/u.test(subject.function ?? ""),
    )
    .map(({ subject, range: { start } }) => {
      const place = new vscode.Range(start.line, 0, start.line, 0);
      return new vscode.CodeLens(place, { title: "Debug", command: "patois.debug", arguments: [subject] });
    });
}

async function variablesOf(session: vscode.DebugSession, scope: Scope | undefined): Promise<Variable[]> {
  if (!scope) return [];
  const { variablesReference } = scope;
  return ((await session.customRequest("variables", { variablesReference })) as { variables: Variable[] }).variables;
}

/** The last of the lines that assigns to the variable, or else the first that names it; -1 if none does. */
function lineOf(name: string, lines: string[]): number {
  const word = String.raw`(?<![\p{L}\p{N}_.])${name}(?![\p{L}\p{N}_])`;
  const [mention, assignment] = [RegExp(word, "u"), RegExp(String.raw`${word}\S* *[-+*/]?=(?!=)`, "u")];
  const code = lines.map((line) => line.replace(/\/\/.*/, ""));
  const assigned = code.findLastIndex((line) => assignment.test(line));
  return assigned >= 0 ? assigned : code.findIndex((line) => mention.test(line));
}

/** For the lines from the function's first to the one where the thread is. */
async function provideInlineValues(
  document: vscode.TextDocument,
  _shown: vscode.Range,
  { frameId, stoppedLocation }: vscode.InlineValueContext,
): Promise<vscode.InlineValue[]> {
  const session = vscode.debug.activeDebugSession;
  if (session?.type !== debugType) return [];
  const { scopes } = (await session.customRequest("scopes", { frameId })) as { scopes: Scope[] };
  const [locals, gradients] = ["Locals", "Gradients"].map((name) => scopes.find((scope) => scope.name === name));
  const [values, slopes] = await Promise.all([variablesOf(session, locals), variablesOf(session, gradients)]);

  const first = (locals?.line ?? 1) - 1;
  const lines = document.getText(new vscode.Range(first, 0, stoppedLocation.start.line + 1, 0)).split("\n");
  const brief = (text: string) => (text.length > longestInlineValue ? `${text.slice(0, longestInlineValue)}…` : text);
  return values.flatMap(({ name, value }) => {
    const slope = slopes.find((each) => each.name === name && !each.value.startsWith("(not"));
    const text = `${name} = ${brief(value)}${slope ? ` (∇ ${brief(slope.value)})` : ""}`;
    const line = lineOf(name, lines);
    return line < 0 ? [] : new vscode.InlineValueText(document.lineAt(first + line).range, text);
  });
}

export function provideDebugging(server: Server, launchOf: LaunchOf): vscode.Disposable[] {
  return [
    vscode.debug.registerDebugAdapterDescriptorFactory(debugType, {
      createDebugAdapterDescriptor: async ({ workspaceFolder, configuration }) => {
        requireTrust("dap");
        const settings = await server.optionsFor(sourceNamed(String(configuration.program)));
        return server.engine.debugAdapter(["dap", ...settings], workspaceFolder?.uri);
      },
    }),
    vscode.debug.registerDebugConfigurationProvider(debugType, {
      // F5 without a launch.json takes what is at the cursor.
      resolveDebugConfiguration: async (_folder, given) => {
        if (given.request) return given;
        const subject = await atCursor(server, undefined, "patois.run", "patois.gradcheck");
        const launch = await launchOf(subject);
        return launch && { ...configurationOf(subject, launch), ...given };
      },
    }),
    vscode.languages.registerInlineValuesProvider(["slang", "hlsl"], { provideInlineValues }),
  ];
}
