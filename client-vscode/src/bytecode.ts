// Shows MLIR bytecode as text, which the user's build reads.

import * as path from "node:path";
import * as vscode from "vscode";
import { requireTrust } from "./build";
import { BYTECODE_SCHEME } from "./documents";
import { reasonOf, showFailure, Trouble } from "./messages";
import type { Server } from "./server";

const EXTENSION = ".mlirbc";

export class Bytecode implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  /** By the file's URI: the text that `open` has just read, so that it is not read twice. */
  private readonly justRead = new Map<string, string>();
  private readonly watcher = vscode.workspace.createFileSystemWatcher(`**/*${EXTENSION}`);
  private readonly owned = [
    this.watcher,
    ...[this.watcher.onDidChange, this.watcher.onDidCreate].map((event) =>
      event((file) => {
        this.changes.fire(asText(file));
      }),
    ),
    vscode.workspace.registerTextDocumentContentProvider(BYTECODE_SCHEME, {
      onDidChange: this.changes.event,
      provideTextDocumentContent: ({ query }) => this.justRead.get(query) ?? this.read(query),
    }),
    vscode.window.tabGroups.onDidChangeTabs(({ opened }) => {
      this.replace(opened);
    }),
  ];

  constructor(private readonly server: Server) {
    this.replace(vscode.window.tabGroups.all.flatMap((group) => group.activeTab ?? []));
  }

  dispose(): void {
    for (const one of this.owned) one.dispose();
  }

  async open(given?: vscode.Uri): Promise<void> {
    const file = given ?? (await vscode.window.showOpenDialog({ title: "MLIR bytecode" }))?.[0];
    if (!file) return;
    this.justRead.set(file.toString(), await this.read(file.toString()));
    try {
      this.changes.fire(asText(file));
      await vscode.window.showTextDocument(asText(file));
    } finally {
      this.justRead.delete(file.toString());
    }
  }

  /** Takes only what VS Code itself would call a binary file: LLVM's extension has its own editor. */
  private replace(tabs: readonly vscode.Tab[]): void {
    for (const tab of tabs.filter(bytecodeIn)) {
      const file = bytecodeIn(tab);
      this.open(file).then(() => {
        const all = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
        return vscode.window.tabGroups.close(
          all.filter((one) => bytecodeIn(one)?.path === file?.path),
        );
      }, showFailure);
    }
  }

  private async read(uri: string): Promise<string> {
    requireTrust();
    try {
      return (await this.server.execute<{ text: string }>("readBytecode", { uri })).text;
    } catch (error) {
      if (error instanceof Trouble) throw error;
      throw new Trouble(reasonOf(error), { "Choose the Build": ["acc-lsp.chooseBuild"] });
    }
  }
}

function bytecodeIn({ input }: vscode.Tab): vscode.Uri | undefined {
  const uri = input instanceof vscode.TabInputText ? input.uri : undefined;
  return uri?.scheme === "file" && path.extname(uri.path) === EXTENSION ? uri : undefined;
}

function asText(file: vscode.Uri): vscode.Uri {
  return file.with({ scheme: BYTECODE_SCHEME, path: `${file.path}.mlir`, query: file.toString() });
}
