// Lists lit tests in the Testing view, and has the server run them.

import * as path from "node:path";
import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";
import { requireTrust } from "./build";
import { asRange, isServed } from "./documents";
import { reasonOf } from "./messages";
import type { Server } from "./server";

interface Listing {
  isTest: boolean;
  sections: { line: number; range: lsp.Range; name: string }[];
}

interface Outcome {
  status: "passed" | "failed" | "skipped" | "errored";
  message: string;
  seconds: number;
  failures: {
    range: lsp.Range;
    message: string;
    expected?: string | null;
    actual?: string | null;
  }[];
  log: string;
}

const FILES = "**/*.{mlir,fir}";
const RUN_LINE = /^[ \t\uFEFF]*\/\/.*\bRUN:/m;
const QUIET_MILLISECONDS = 500;

/** The tree has three levels: folders, files, and the sections of a file that is split. */
export class LitTests implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("acc-lsp", "MLIR lit tests");
  private readonly owned: { dispose(): unknown }[] = [this.controller];
  private readonly changed = new Set<vscode.TextDocument>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly server: Server) {
    const { controller } = this;
    controller.resolveHandler = async (item) => {
      if (item?.uri) await this.list(await open(item.uri));
      else await this.discover();
    };
    controller.refreshHandler = () => this.discover();
    controller.createRunProfile(
      "Run",
      vscode.TestRunProfileKind.Run,
      (request, token) => this.run(request, token),
      true,
    );
    const watcher = vscode.workspace.createFileSystemWatcher(FILES);
    this.owned.push(
      watcher,
      watcher.onDidCreate((uri) => this.lookAt(uri)),
      watcher.onDidChange((uri) => this.lookAt(uri)),
      watcher.onDidDelete((uri) => {
        this.remove(uri);
      }),
      vscode.workspace.onDidOpenTextDocument((document) => {
        this.listSoon(document);
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        this.listSoon(document);
      }),
    );
    for (const document of vscode.workspace.textDocuments) this.listSoon(document);
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const one of this.owned) one.dispose();
  }

  private async discover(): Promise<void> {
    for (const uri of await vscode.workspace.findFiles(FILES)) await this.lookAt(uri);
  }

  private async lookAt(uri: vscode.Uri): Promise<void> {
    const bytes = await vscode.workspace.fs.readFile(uri).then(undefined, () => new Uint8Array());
    if (RUN_LINE.test(new TextDecoder().decode(bytes))) this.itemOf(uri);
    else this.remove(uri);
  }

  private listSoon(document: vscode.TextDocument): void {
    if (!isServed(document) || !vscode.workspace.getWorkspaceFolder(document.uri)) return;
    this.changed.add(document);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      for (const one of this.changed) this.list(one).catch(() => undefined);
      this.changed.clear();
    }, QUIET_MILLISECONDS);
  }

  private async list(document: vscode.TextDocument): Promise<void> {
    const { uri } = document;
    const { isTest, sections } = await this.server.execute<Listing>("listTests", {
      uri: uri.toString(),
    });
    if (!isTest) {
      this.remove(uri);
      return;
    }
    const file = this.itemOf(uri);
    file.range = new vscode.Range(0, 0, 0, 0);
    file.canResolveChildren = sections.length > 0;
    file.children.replace(
      sections.map(({ name, range }, index) => {
        const id = `${file.id}#${String(index)}`;
        const section = file.children.get(id) ?? this.controller.createTestItem(id, name, uri);
        return Object.assign(section, { label: name, range: asRange(range) });
      }),
    );
  }

  private itemOf(uri: vscode.Uri): vscode.TestItem {
    const name = folderName(uri);
    const folder = this.controller.items.get(name) ?? this.controller.createTestItem(name, name);
    this.controller.items.add(folder);
    const known = folder.children.get(uri.toString());
    if (known) return known;
    const file = this.controller.createTestItem(uri.toString(), path.basename(uri.fsPath), uri);
    file.canResolveChildren = true;
    folder.children.add(file);
    return file;
  }

  private remove(uri: vscode.Uri): void {
    const folder = this.controller.items.get(folderName(uri));
    folder?.children.delete(uri.toString());
    if (folder?.children.size === 0) this.controller.items.delete(folder.id);
  }

  private async run(
    request: vscode.TestRunRequest,
    token: vscode.CancellationToken,
  ): Promise<void> {
    const run = this.controller.createTestRun(request);
    const isExcluded = (item: vscode.TestItem) => request.exclude?.includes(item) ?? false;
    // A file runs as a whole, as under lit, unless some of its sections are left out.
    const runnable = (item: vscode.TestItem): vscode.TestItem[] => {
      if (isExcluded(item)) return [];
      const children = listOf(item.children);
      return item.uri && !children.some(isExcluded) ? [item] : children.flatMap(runnable);
    };
    const items = (request.include ?? listOf(this.controller.items)).flatMap(runnable);
    for (const item of items) run.enqueued(item);
    for (const item of items) {
      if (token.isCancellationRequested) break;
      run.started(item);
      try {
        report(run, item, await this.runOne(item, token));
      } catch (error) {
        if (error instanceof vscode.CancellationError) break;
        run.errored(item, new vscode.TestMessage(reasonOf(error)));
      }
    }
    run.end();
  }

  private async runOne(item: vscode.TestItem, token: vscode.CancellationToken): Promise<Outcome> {
    requireTrust();
    const document = await open(item.uri ?? vscode.Uri.parse(item.id));
    const isSection = item.parent?.uri !== undefined;
    // The sections may have moved since they were listed.
    if (isSection) await this.list(document);
    const section = isSection && { line: item.range?.start.line };
    return this.server.execute(
      "runTest",
      { uri: document.uri.toString(), show: false, ...section },
      token,
    );
  }
}

function report(run: vscode.TestRun, item: vscode.TestItem, outcome: Outcome): void {
  const { status, failures, seconds } = outcome;
  run.appendOutput(asTerminalText(outcome.log), undefined, item);
  const messages = failures.map(({ range, message, expected, actual }) => {
    const shown =
      expected && actual
        ? vscode.TestMessage.diff(message, expected, actual)
        : new vscode.TestMessage(message);
    shown.location = item.uri && new vscode.Location(item.uri, asRange(range));
    return shown;
  });
  if (status === "passed") {
    for (const passed of [item, ...listOf(item.children)])
      run.passed(passed, passed === item ? seconds * 1000 : undefined);
  } else if (status === "skipped") {
    run.skipped(item);
  } else {
    run[status](
      item,
      messages.length ? messages : new vscode.TestMessage(outcome.message),
      seconds * 1000,
    );
  }
}

/** The output is shown in a terminal, which would obey a test's control characters. */
function asTerminalText(text: string): string {
  return `${text}\n`
    .replace(/\r?\n/g, "\n")
    .replace(/[^\P{Cc}\n\t]/gu, "\uFFFD")
    .replaceAll("\n", "\r\n");
}

async function open(uri: vscode.Uri): Promise<vscode.TextDocument> {
  const document = await vscode.workspace.openTextDocument(uri);
  return document.languageId === "mlir"
    ? document
    : vscode.languages.setTextDocumentLanguage(document, "mlir");
}

function folderName(uri: vscode.Uri): string {
  const folder = path.posix.dirname(vscode.workspace.asRelativePath(uri));
  return folder === "." ? (vscode.workspace.getWorkspaceFolder(uri)?.name ?? folder) : folder;
}

function listOf(items: vscode.TestItemCollection): vscode.TestItem[] {
  return [...items].map(([, item]) => item);
}
