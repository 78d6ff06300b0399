// Keeps text from the user's source from being read as markup.
import * as vscode from "vscode";

export const messageOf = (failure: unknown): string => (failure instanceof Error ? failure.message : String(failure));

/** A notification makes a link, even to a command, of `[text](target)`. */
export const withoutLinks = (text: string): string => text.replaceAll("](", "] (");

/** Labels draw `$(name)` as an icon. */
export const withoutIcons = (text: string): string => text.replaceAll("$(", "\\$(");

export function showFailure(failure: unknown): void {
  void vscode.window.showErrorMessage(withoutLinks(`patois: ${messageOf(failure)}`));
}
