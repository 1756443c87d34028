import * as vscode from "vscode";

/** In a notification, VS Code would make `[text](command:...)` from a user's file a link. */
export function plain(text: string): string {
  return text.replaceAll("](", "] (");
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A button's label, and the command that it runs, with its arguments. */
export type Remedies = Record<string, [command: string, ...parameters: unknown[]]>;

export const RESTART: Remedies = { Restart: ["acc-lsp.restart"] };
export const SHOW_LOG: Remedies = { "Show the Log": ["acc-lsp.showLog"] };

/** A failure that the user can do something about. */
export class Trouble extends Error {
  constructor(
    message: string,
    readonly remedies: Remedies = {},
  ) {
    super(message);
  }
}

/** Does not wait: a notification may stay open for ever. */
export function tell(
  severity: "Error" | "Warning" | "Information",
  message: string,
  remedies: Remedies = {},
): void {
  const shown = vscode.window[`show${severity}Message`](plain(message), ...Object.keys(remedies));
  void shown.then((answer) => {
    const remedy = answer === undefined ? undefined : remedies[answer];
    return remedy && vscode.commands.executeCommand(...remedy);
  });
}

export function showFailure(error: unknown): void {
  if (error instanceof vscode.CancellationError) return;
  tell("Error", reasonOf(error), error instanceof Trouble ? error.remedies : {});
}
