// Shows what a pass would change as a diff, and applies it only when asked to.

import * as path from "node:path";
import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";
import { plain, reasonOf } from "./messages";
import type { PassChoice } from "./passes";
import { asRange } from "./ranges";
import type { Server } from "./server";

const SCHEME = "acc-lsp-preview";

interface PassResult {
  version: number;
  edits: lsp.TextEdit[];
  text: string;
}

interface Shown extends PassResult {
  document: vscode.TextDocument;
  uri: vscode.Uri;
}

export class Preview implements vscode.Disposable {
  private shown: Shown | undefined;
  private count = 0;
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => (uri.query === this.shown?.uri.query ? this.shown.text : ""),
  });
  private readonly closing = vscode.window.tabGroups.onDidChangeTabs(async ({ closed }) => {
    const isShown = (tab: vscode.Tab) => previewIn(tab)?.query === this.shown?.uri.query;
    if (this.shown && closed.some(isShown) && !previewTabs().some(isShown)) {
      await this.remember(undefined);
    }
  });

  constructor(private readonly server: Server) {}

  dispose(): void {
    this.provider.dispose();
    this.closing.dispose();
  }

  async show(document: vscode.TextDocument, choice: PassChoice): Promise<void> {
    const result = await this.run(document, choice);
    if (!result) return;
    if (!result.edits.length) {
      void vscode.window.showInformationMessage(`${choice.pass} changes nothing in this file.`);
      return;
    }
    await this.discard();
    // VS Code remembers the text of a URI, so each preview has its own.
    const uri = document.uri.with({ scheme: SCHEME, query: String(++this.count) });
    await this.remember({ ...result, document, uri });
    await vscode.languages.setTextDocumentLanguage(await vscode.workspace.openTextDocument(uri), "mlir");
    const title = `${path.basename(document.fileName)} ↔ ${choice.pass}`;
    await vscode.commands.executeCommand("vscode.diff", document.uri, uri, title, { preview: false });
  }

  async apply(): Promise<void> {
    const { shown } = this;
    if (!shown) return;
    const { document, version, edits } = shown;
    const isCurrent = !document.isClosed && document.version === version;
    if (isCurrent) {
      const edit = new vscode.WorkspaceEdit();
      for (const { range, newText } of edits) edit.replace(document.uri, asRange(range), newText);
      await vscode.workspace.applyEdit(edit);
    } else {
      void vscode.window.showWarningMessage("The file has changed. Run the pass again.");
    }
    await vscode.window.showTextDocument(document.uri, { preview: false });
    await this.discard();
  }

  async discard(): Promise<void> {
    await this.remember(undefined);
    await vscode.window.tabGroups.close(previewTabs());
  }

  private async run(document: vscode.TextDocument, choice: PassChoice) {
    const request = { uri: document.uri.toString(), ...choice };
    const progress = { location: vscode.ProgressLocation.Window, title: `Running ${choice.pass}` };
    try {
      return await vscode.window.withProgress(progress, () =>
        this.server.execute<PassResult>("runPass", request),
      );
    } catch (error) {
      void vscode.window.showErrorMessage(plain(reasonOf(error)));
      return undefined;
    }
  }

  private async remember(shown: Shown | undefined): Promise<void> {
    this.shown = shown;
    await vscode.commands.executeCommand("setContext", "acc-lsp.hasPreview", shown !== undefined);
  }
}

function previewIn({ input }: vscode.Tab): vscode.Uri | undefined {
  const isPreview = input instanceof vscode.TabInputTextDiff && input.modified.scheme === SCHEME;
  return isPreview ? input.modified : undefined;
}

function previewTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter(previewIn);
}
