// Shows the LLVM build, the release and the device type in force for the active file.

import * as path from "node:path";
import * as vscode from "vscode";
import { isServed } from "./documents";
import type { Server } from "./server";

interface DocumentSettings {
  llvm: string;
  release: string;
  deviceType: string;
}

interface BuildStatus {
  tools: string | null;
  program: string | null;
  version: string | null;
  problem: string | null;
}

const QUIET_MILLISECONDS = 200;

export class StatusBar implements vscode.Disposable {
  // The priorities lie between those of the line ending and the language.
  private readonly build = item("chooseBuild", "LLVM build", 100.17);
  private readonly release = item("chooseRelease", "LLVM release", 100.16);
  private readonly device = item("chooseDeviceType", "device type", 100.15);
  private readonly trouble = item("showLog", "server", 100.16);
  private readonly items = [this.build, this.release, this.device, this.trouble];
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
    if (!document || !isServed(document)) {
      this.showOnly();
    } else if (!this.server.isRunning) {
      const { isStarting } = this.server;
      this.trouble.text = isStarting
        ? "$(loading~spin) acc-lsp"
        : "$(error) acc-lsp is not running";
      this.showOnly(this.trouble);
    } else {
      const ask = <Result>(command: string) =>
        this.server.execute<Result>(command, { uri: document.uri.toString() }).catch(() => null);
      const build = await ask<BuildStatus>("buildStatus");
      const settings = await ask<DocumentSettings>("documentSettings");
      if (settings && document === vscode.window.activeTextEditor?.document) {
        this.release.text = `LLVM ${settings.release}${settings.llvm === "auto" ? " (auto)" : ""}`;
        this.device.text = `Device: ${settings.deviceType}`;
        this.describeBuild(build);
        this.showOnly(this.build, this.release, this.device);
      }
    }
  }

  private describeBuild(build: BuildStatus | null): void {
    if (build?.problem) {
      this.build.text = "$(warning) LLVM build";
      this.build.tooltip = build.problem;
    } else if (build?.program) {
      this.build.text = `$(tools) ${path.basename(build.program)}`;
      this.build.tooltip = `${build.program} (LLVM ${build.version ?? "of an unknown version"})`;
    } else {
      this.build.text = "$(tools) No build";
      this.build.tooltip = "Choose an LLVM build, to use its verifier and passes and to run tests";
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
