// Shows what a pass would change as a diff, and applies it only when asked to.

import * as path from "node:path";
import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";
import { activeEditor, asRange } from "./documents";
import { SHOW_LOG, tell, Trouble } from "./messages";
import { choosePass, nameOf, type PassChoice } from "./passes";
import type { Server } from "./server";
import { Texts } from "./texts";

const SCHEME = "acc-lsp-preview";

interface PassResult {
  version: number;
  edits: lsp.TextEdit[];
  text: string;
  /** Why names and comments are lost. */
  plainBecause?: string | null;
  /** What the build's program said. */
  messages?: string | null;
}

interface Shown extends PassResult {
  choice: PassChoice;
  document: vscode.TextDocument;
  uri: vscode.Uri;
}

export class Preview implements vscode.Disposable {
  private shown: Shown | undefined;
  private readonly texts = new Texts(SCHEME);
  private readonly listeners = [
    vscode.window.tabGroups.onDidChangeTabs(async ({ closed }) => {
      const isShown = (tab: vscode.Tab) => previewIn(tab)?.query === this.shown?.uri.query;
      if (this.shown && closed.some(isShown) && !previewTabs().some(isShown)) {
        await this.remember(undefined);
      }
    }),
    vscode.workspace.onDidChangeTextDocument(async ({ document }) => {
      if (document === this.shown?.document) await this.remember(this.shown);
    }),
  ];

  constructor(private readonly server: Server) {}

  dispose(): void {
    for (const owned of [this.texts, ...this.listeners]) owned.dispose();
  }

  /** From inside a preview, the pass runs on the file that is previewed. */
  async chooseAndShow(): Promise<void> {
    const isInside = vscode.window.activeTextEditor?.document.uri.scheme === SCHEME;
    const document = isInside && this.shown ? this.shown.document : activeEditor().document;
    const choice = await choosePass(this.server, document);
    if (choice) await this.show(document, choice);
  }

  async refresh(): Promise<void> {
    if (this.shown) await this.show(this.shown.document, this.shown.choice);
  }

  async apply(): Promise<void> {
    const { shown } = this;
    if (!shown || (shown.plainBecause && !(await acceptsLoss(shown.plainBecause)))) return;
    const { document, edits } = shown;
    if (!isCurrent(shown)) {
      throw new Trouble("The file has changed since this preview.", {
        "Run the Pass Again": ["acc-lsp.refreshPreview"],
      });
    }
    const before = document.getText();
    await replace(
      document,
      edits.map(({ range, newText }) => [asRange(range), newText]),
    );
    // VS Code does edit a read-only document, but never marks it as changed and never saves it.
    if (!document.isDirty) {
      await replace(document, [[new vscode.Range(0, 0, document.lineCount, 0), before]]);
      await this.remember({ ...shown, version: document.version });
      throw new Trouble(
        `${path.basename(document.fileName)} is read-only, so nothing was applied.`,
      );
    }
    await vscode.window.showTextDocument(document.uri, { preview: false });
    await this.discard();
  }

  async discard(): Promise<void> {
    await this.remember(undefined);
    await vscode.window.tabGroups.close(previewTabs());
  }

  private async show(document: vscode.TextDocument, choice: PassChoice): Promise<void> {
    const name = nameOf(choice);
    const request = { uri: document.uri.toString(), ...choice };
    const result = await this.server.executeWithProgress<PassResult>(
      "Running the pass",
      "runPass",
      request,
    );
    if (result.messages) {
      this.server.log.info(`${name}:\n${result.messages}`);
      tell("Information", result.messages.split("\n", 1).join(), SHOW_LOG);
    }
    if (!result.edits.length) {
      tell("Information", `${name} changes nothing in this file.`);
      return;
    }
    if (result.plainBecause) tell("Warning", result.plainBecause);
    const earlier = previewTabs();
    const uri = await this.texts.add(document.uri, result.text);
    await this.remember({ ...result, choice, document, uri });
    const title = `${path.basename(document.fileName)} ↔ ${name}`;
    await vscode.commands.executeCommand("vscode.diff", document.uri, uri, title, {
      preview: false,
    });
    // Only now: closing the last editor of a changed file would ask whether to save it.
    await vscode.window.tabGroups.close(earlier);
  }

  private async remember(shown: Shown | undefined): Promise<void> {
    this.shown = shown;
    const state = shown && (isCurrent(shown) ? "current" : "outdated");
    await vscode.commands.executeCommand("setContext", "acc-lsp.preview", state);
  }
}

async function replace(
  document: vscode.TextDocument,
  edits: [vscode.Range, string][],
): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  for (const [range, text] of edits) edit.replace(document.uri, range, text);
  if (!(await vscode.workspace.applyEdit(edit))) throw new Trouble("VS Code declined the edit.");
}

function isCurrent({ document, version }: Shown): boolean {
  return !document.isClosed && document.version === version;
}

async function acceptsLoss(detail: string): Promise<boolean> {
  const question = "Apply this result, although names and comments are lost?";
  return Boolean(
    await vscode.window.showWarningMessage(question, { modal: true, detail }, "Apply"),
  );
}

function previewIn({ input }: vscode.Tab): vscode.Uri | undefined {
  const isPreview = input instanceof vscode.TabInputTextDiff && input.modified.scheme === SCHEME;
  return isPreview ? input.modified : undefined;
}

function previewTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter(previewIn);
}
