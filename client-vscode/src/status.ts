// Shows the LLVM release and the device type in force for the active file.

import * as vscode from "vscode";
import { DOCUMENTS, type Server } from "./server";

interface DocumentSettings {
  llvm: string;
  release: string;
  deviceType: string;
}

const QUIET_MILLISECONDS = 200;

export class StatusBar implements vscode.Disposable {
  // The priorities lie between those of the line ending and the language.
  private readonly release = item("chooseRelease", "LLVM release", 100.16);
  private readonly device = item("chooseDeviceType", "device type", 100.15);
  private readonly trouble = item("showLog", "server", 100.16);
  private readonly items = [this.release, this.device, this.trouble];
  private readonly listeners: vscode.Disposable[];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly server: Server) {
    this.release.tooltip = "The LLVM release whose verdict acc-lsp gives";
    this.device.tooltip = "The device type for which acc-lsp shows clauses and runs passes";
    this.trouble.tooltip = "Show the log";
    const schedule = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.refresh(), QUIET_MILLISECONDS);
    };
    this.listeners = [
      server.onDidChangeState(schedule),
      vscode.window.onDidChangeActiveTextEditor(schedule),
      // Also when a file's language is changed.
      vscode.workspace.onDidOpenTextDocument(schedule),
      vscode.workspace.onDidChangeConfiguration(schedule),
      // Diagnostics follow each edit and each change to a settings file.
      vscode.languages.onDidChangeDiagnostics(schedule),
    ];
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const owned of [...this.listeners, ...this.items]) owned.dispose();
  }

  private async refresh(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    if (!document || !vscode.languages.match(DOCUMENTS, document)) {
      this.showOnly();
    } else if (!this.server.isRunning) {
      const { isStarting } = this.server;
      this.trouble.text = isStarting ? "$(loading~spin) acc-lsp" : "$(error) acc-lsp is not running";
      this.showOnly(this.trouble);
    } else {
      const settings = await this.server
        .execute<DocumentSettings | null>("documentSettings", { uri: document.uri.toString() })
        .catch(() => null);
      if (settings && document === vscode.window.activeTextEditor?.document) {
        this.release.text = `LLVM ${settings.release}${settings.llvm === "auto" ? " (auto)" : ""}`;
        this.device.text = `Device: ${settings.deviceType}`;
        this.showOnly(this.release, this.device);
      }
    }
  }

  private showOnly(...shown: vscode.StatusBarItem[]): void {
    for (const one of this.items) {
      if (shown.includes(one)) one.show();
      else one.hide();
    }
  }
}

function item(command: string, name: string, priority: number): vscode.StatusBarItem {
  const created = vscode.window.createStatusBarItem(
    command,
    vscode.StatusBarAlignment.Right,
    priority,
  );
  created.name = `OpenACC ${name}`;
  created.command = `acc-lsp.${command}`;
  return created;
}
