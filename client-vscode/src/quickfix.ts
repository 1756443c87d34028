// Makes Ctrl+. wait for a slow answer.
//
// VS Code refreshes its light bulb 250 ms after the cursor or a diagnostic moves. Half a second
// later that refresh replaces the user's request, which is cancelled and shown as "No code actions
// available". So the key first fetches the actions, and only then opens VS Code's menu, whose
// request is answered from memory.

import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";
import type { Server } from "./server";

type Provide = NonNullable<lsp.Middleware["provideCodeActions"]>;
type Actions = (vscode.Command | vscode.CodeAction)[];

interface Asked {
  document: vscode.TextDocument;
  version: number;
  selection: vscode.Selection;
  actions?: Actions;
}

/** Long enough for the menu to open. A setting or a verdict may change the actions later. */
const KEEP_MILLISECONDS = 2000;

export class QuickFix {
  private asked: Asked | undefined;

  constructor(private readonly server: Server) {
    server.middleware.provideCodeActions = this.provide;
  }

  async open(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) return;
    const { document, selection } = editor;
    const asked: Asked = (this.asked = { document, version: document.version, selection });
    const progress = { location: vscode.ProgressLocation.Window, title: "Looking for actions" };
    await vscode.window.withProgress(progress, async () => {
      await this.server.ready();
      await vscode.commands.executeCommand(
        "vscode.executeCodeActionProvider",
        document.uri,
        selection,
      );
    });
    const hasMovedOn =
      editor !== vscode.window.activeTextEditor ||
      document.version !== asked.version ||
      !editor.selection.isEqual(selection);
    if (!hasMovedOn && this.asked === asked) {
      await vscode.commands.executeCommand("editor.action.quickFix");
    }
    setTimeout(() => {
      if (this.asked === asked) this.asked = undefined;
    }, KEEP_MILLISECONDS);
  }

  private readonly provide: Provide = async (document, range, context, token, next) => {
    const { asked } = this;
    const { only, triggerKind } = context;
    const isForMenu =
      asked?.document === document &&
      asked.version === document.version &&
      triggerKind === vscode.CodeActionTriggerKind.Invoke;
    if (isForMenu && !only && range.isEqual(asked.selection)) {
      return (asked.actions ??= (await next(document, range, context, token)) ?? undefined);
    }
    // The menu also asks at each diagnostic nearby, but the server has given all for these lines.
    if (isForMenu && asked.actions && only?.value === vscode.CodeActionKind.QuickFix.value) {
      return asked.actions.filter((one) => "kind" in one && one.kind && only.contains(one.kind));
    }
    return next(document, range, context, token);
  };
}
