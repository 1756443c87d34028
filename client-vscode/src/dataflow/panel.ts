// The panel that shows the data flow of the function at the cursor.

import * as vscode from "vscode";
import { activeEditor, isServed } from "../documents";
import { reasonOf } from "../messages";
import type { Server } from "../server";
import { callGraph } from "./graph";
import { type Html, html } from "./html";
import type { DataFlow } from "./model";
import { legend, timeline } from "./timeline";

const QUIET_MILLISECONDS = 400;
const MAX_FUNCTIONS = 20;

export class DataFlowPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private shown: { document: vscode.TextDocument; column?: vscode.ViewColumn } | undefined;
  private timer: NodeJS.Timeout | undefined;
  private asking: vscode.CancellationTokenSource | undefined;
  private readonly listeners = [
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      // A click in the panel moves the cursor too, and must not replace what is shown.
      if (kind !== vscode.TextEditorSelectionChangeKind.Command) this.drawSoon(textEditor);
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      const editor = vscode.window.visibleTextEditors.find((one) => one.document === document);
      if (editor && document === this.shown?.document) this.drawSoon(editor);
    }),
  ];

  constructor(
    private readonly server: Server,
    private readonly extension: vscode.Uri,
  ) {}

  dispose(): void {
    clearTimeout(this.timer);
    for (const owned of [...this.listeners, this.panel]) owned?.dispose();
  }

  async show(): Promise<void> {
    const editor = activeEditor();
    this.panel ??= this.create();
    this.panel.reveal(undefined, true);
    await this.draw(editor);
  }

  private create(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      "acc-lsp.dataFlow",
      "Data Flow",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, localResourceRoots: [vscode.Uri.joinPath(this.extension, "media")] },
    );
    panel.onDidDispose(() => (this.panel = undefined));
    panel.webview.onDidReceiveMessage(async ({ line, character }: vscode.Position) => {
      if (!this.shown) return;
      const selection = new vscode.Range(line, character, line, character);
      await vscode.window.showTextDocument(this.shown.document, {
        viewColumn: this.shown.column,
        selection,
      });
    });
    return panel;
  }

  private drawSoon(editor: vscode.TextEditor): void {
    if (!this.panel || !isServed(editor.document)) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.draw(editor), QUIET_MILLISECONDS);
  }

  private async draw({ document, selection, viewColumn }: vscode.TextEditor): Promise<void> {
    this.asking?.cancel();
    const { token } = (this.asking = new vscode.CancellationTokenSource());
    const { version } = document;
    const { line, character } = selection.active;
    const ask = (where: object) =>
      this.server.execute<DataFlow>("dataFlow", { uri: document.uri.toString(), ...where }, token);
    let body: Html;
    try {
      const here = await ask({ position: { line, character } });
      body = page(here.functions.length ? here : await ask({}));
    } catch (error) {
      body = html`<p>${reasonOf(error)}</p>`;
    }
    if (token.isCancellationRequested || document.version !== version || !this.panel) return;
    this.shown = { document, column: viewColumn };
    this.panel.webview.html = this.framed(this.panel.webview, body).text;
  }

  private framed(webview: vscode.Webview, body: Html): Html {
    const media = (name: string) =>
      String(webview.asWebviewUri(vscode.Uri.joinPath(this.extension, "media", name)));
    const { cspSource } = webview;
    return html`<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${cspSource}; script-src ${cspSource}">
      <link rel="stylesheet" href="${media("dataflow.css")}"></head>
      <body><main>${body}</main><footer>Point at a mark to read it. Click it to go there.</footer>
      <script src="${media("dataflow.js")}"></script></body></html>`;
  }
}

function page({ functions, callGraph: graph }: DataFlow): Html {
  if (!functions.length) return html`<p>No function in this file uses OpenACC.</p>`;
  const hidden = functions.length - MAX_FUNCTIONS;
  return html`${functions.slice(0, MAX_FUNCTIONS).map(timeline)}
    ${hidden > 0 ? html`<p>There are ${hidden} more functions. Put the cursor in one to see it.</p>` : ""}
    ${legend()}<h2>Calls on the device</h2>${callGraph(graph)}`;
}
