// Read-only documents that hold generated text.

import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";
import { asRange } from "./documents";

/** The folder in which the server keeps its generated texts: `acc-lsp-RANDOM/NUMBER/NAME`. */
const GENERATED = /\/acc-lsp-[^/]+\/\d+\/[^/]+$/;

/** What the server generates opens beside the file that it comes from. */
export const showBeside: NonNullable<lsp.WindowMiddleware["showDocument"]> = async (
  params,
  token,
  next,
) => {
  const uri = vscode.Uri.parse(params.uri);
  const isVisible = vscode.window.visibleTextEditors.some(
    (one) => one.document.uri.path === uri.path,
  );
  if (isVisible || !GENERATED.test(uri.path)) return next(params, token);
  const selection = params.selection && asRange(params.selection);
  await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, selection });
  return { success: true };
};

export class Texts implements vscode.Disposable {
  private readonly byNumber = new Map<string, string>();
  private count = 0;
  private readonly owned: vscode.Disposable[];

  constructor(private readonly scheme: string) {
    this.owned = [
      vscode.workspace.registerTextDocumentContentProvider(scheme, {
        provideTextDocumentContent: (uri) => this.byNumber.get(uri.query) ?? "",
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => {
        // A change of language also counts as closing.
        if (isClosed && uri.scheme === scheme) this.byNumber.delete(uri.query);
      }),
    ];
  }

  dispose(): void {
    for (const one of this.owned) one.dispose();
  }

  /** Opens MLIR text under the name of `source`, without showing it. */
  async add(source: vscode.Uri, text: string): Promise<vscode.Uri> {
    // VS Code remembers the text of a URI, so each has its own.
    const uri = source.with({ scheme: this.scheme, query: String(++this.count) });
    this.byNumber.set(uri.query, text);
    await vscode.languages.setTextDocumentLanguage(
      await vscode.workspace.openTextDocument(uri),
      "mlir",
    );
    return uri;
  }
}
