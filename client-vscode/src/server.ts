// Starts and stops the language server, and sends it commands.

import * as path from "node:path";
import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient } from "vscode-languageclient/node";
import { findServer } from "./discovery";
import { plain, reasonOf } from "./messages";

export const DOCUMENTS = ["file", "untitled"].map((scheme) => ({ language: "mlir", scheme }));

export class Server {
  private client: LanguageClient | undefined;
  private queue = Promise.resolve();
  private isRestartWaiting = false;
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeState = this.changes.event;
  isStarting = false;

  constructor(private readonly log: vscode.LogOutputChannel) {}

  get isRunning(): boolean {
    return this.client?.isRunning() ?? false;
  }

  /** Restarts that are asked for during one become a single further one. */
  restart(): Promise<void> {
    if (!this.isRestartWaiting) {
      this.isRestartWaiting = true;
      this.queue = this.queue.then(async () => {
        this.isRestartWaiting = false;
        this.setStarting(true);
        await this.stop();
        await this.start().catch((error: unknown) => {
          this.log.error(`The server did not start: ${reasonOf(error)}`);
        });
        this.setStarting(false);
      });
    }
    return this.queue;
  }

  async stop(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => {
      this.log.warn(`The server did not stop in order: ${reasonOf(error)}`);
    });
  }

  async execute<Result>(command: string, ...parameters: object[]): Promise<Result> {
    await this.queue;
    if (!this.client?.isRunning()) throw new Error("acc-lsp is not running; its log says why");
    const request = { command: `acc-lsp.${command}`, arguments: parameters };
    return (await this.client.sendRequest(ExecuteCommandRequest.type, request)) as Result;
  }

  private setStarting(isStarting: boolean): void {
    this.isStarting = isStarting;
    this.changes.fire();
  }

  private async start(): Promise<void> {
    const { executable, tried, isSettingWrong } = await findServer();
    for (const place of tried) this.log.info(`Tried ${place}`);
    if (!executable) {
      void this.offerHelp(
        `acc-lsp was not found. Tried ${tried.join("; ")}. ` +
          'To install it, run "pip install ." in a clone of its repository.',
      );
      return;
    }
    if (isSettingWrong) {
      void this.offerHelp(`The setting acc-lsp.path names no executable. Using ${executable}.`);
    }
    this.log.info(`Starting ${executable}`);
    this.client = new LanguageClient(
      "acc-lsp",
      "acc-lsp",
      // Not in the workspace, from where a relative PYTHONPATH would let Python import code.
      { command: executable, args: ["serve"], options: { cwd: path.dirname(executable) } },
      {
        documentSelector: DOCUMENTS,
        outputChannel: this.log,
      },
    );
    this.client.onDidChangeState(() => {
      this.changes.fire();
    });
    await this.client.start();
  }

  private async offerHelp(message: string): Promise<void> {
    this.log.warn(message);
    const answer = await vscode.window.showWarningMessage(plain(message), "Set the Path", "Retry");
    if (answer === "Retry") {
      await this.restart();
    } else if (answer) {
      await vscode.commands.executeCommand("workbench.action.openSettings", "acc-lsp.path");
    }
  }
}
