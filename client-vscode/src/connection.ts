// One run of the server: its process, and the client that talks to it.

import { type ChildProcess, spawn } from "node:child_process";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { DOCUMENTS } from "./documents";
import { reasonOf, tell } from "./messages";

const START_SECONDS = 20;
const STOP_MILLISECONDS = 2000;
const LAST_WORDS = 300;

/** The library would show up to four notifications for one failure, in terms of its own. */
class QuietClient extends lsp.LanguageClient {
  override error(message: string, data?: unknown, notifies: boolean | "force" = true): void {
    super.error(message, data, false);
    const isRefusal =
      data instanceof lsp.ResponseError && data.code === lsp.LSPErrorCodes.RequestFailed;
    if (notifies && isRefusal) tell("Error", data.message);
  }
}

export class Connection {
  readonly client: lsp.LanguageClient;
  /** Says how the process ended. */
  readonly ended: Promise<string>;
  private readonly process: ChildProcess;
  private lastOutput = "";

  constructor(executable: string, log: vscode.LogOutputChannel, middleware: lsp.Middleware) {
    const env = { ...process.env };
    if (!vscode.workspace.isTrusted) delete env.ACC_LSP_TOOLS;
    // Not in the workspace, from where a relative PYTHONPATH would let Python import code.
    this.process = spawn(executable, ["serve"], { cwd: path.dirname(executable), env });
    this.process.stderr?.on("data", (data) => {
      this.lastOutput = `${this.lastOutput}${String(data)}`.slice(-LAST_WORDS);
    });
    this.ended = new Promise((resolve) => {
      this.process.on("error", (error) => {
        resolve(error.message);
      });
      this.process.on("exit", (status, signal) => {
        // Its last words may still be in the pipe.
        void sleep(100).then(() => {
          const last = this.lastOutput.trim().split("\n").at(-1);
          resolve(
            `it ended with ${signal ?? `status ${String(status)}`}${last ? ` (${last})` : ""}`,
          );
        });
      });
    });
    this.client = new QuietClient("acc-lsp", "acc-lsp", () => Promise.resolve(this.process), {
      documentSelector: DOCUMENTS,
      outputChannel: log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      middleware,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: lsp.ErrorAction.Continue, handled: true }),
        closed: () => ({ action: lsp.CloseAction.DoNotRestart, handled: true }),
      },
    });
  }

  /** Gives the reason if the server does not start. Stopping it ends the wait. */
  start(): Promise<string | undefined> {
    const started = this.client.start().then(
      () => undefined,
      // If the process is about to end, that says more than a broken pipe does.
      (error: unknown) => sleep(STOP_MILLISECONDS, reasonOf(error)),
    );
    const silence = `it did not answer in ${String(START_SECONDS)} seconds`;
    return Promise.race([
      started,
      this.ended,
      sleep(START_SECONDS * 1000, silence, { ref: false }),
    ]);
  }

  async stop(): Promise<void> {
    if (this.client.isRunning())
      await this.client.dispose(STOP_MILLISECONDS).catch(() => undefined);
    // On SIGTERM the server still ends the programs that it runs, and removes its files.
    this.process.kill();
    void sleep(STOP_MILLISECONDS).then(() => this.process.kill("SIGKILL"));
  }
}
