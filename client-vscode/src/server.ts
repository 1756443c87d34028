// Keeps the language server running, and sends it commands.

import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { Connection } from "./connection";
import { findServer } from "./discovery";
import { type Remedies, RESTART, SHOW_LOG, tell, Trouble } from "./messages";

const MAX_CRASHES = 5;
const CRASH_MILLISECONDS = 3 * 60 * 1000;
const FIND_IT: Remedies = {
  "Set the Path": ["workbench.action.openSettings", "acc-lsp.path"],
  Retry: ["acc-lsp.restart"],
};

export class Server {
  /** Features add to this before the first start. */
  readonly middleware: lsp.Middleware = {};
  private connection: Connection | undefined;
  private starting: Promise<void> | undefined;
  private restarts = 0;
  private crashes: number[] = [];
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeState = this.changes.event;
  isStarting = false;

  constructor(readonly log: vscode.LogOutputChannel) {}

  get isRunning(): boolean {
    return this.connection?.client.isRunning() ?? false;
  }

  /** The first call starts the server. Each waits for the latest start to succeed or fail. */
  async ready(): Promise<void> {
    if (!this.starting) this.restart();
    while (this.isStarting) await this.starting;
  }

  /** For a change that matters only to a server that is in use. */
  restartIfUsed(): void {
    if (this.starting) this.restart();
  }

  /** Abandons a start that is under way. */
  restart(): void {
    const number = ++this.restarts;
    const isLatest = () => number === this.restarts;
    const earlier = this.starting;
    this.setStarting(true);
    this.starting = (async () => {
      // The client hears of a changed setting after we do, and must still be able to pass it on.
      await sleep(0);
      await this.stop();
      await earlier;
      try {
        await this.start(isLatest);
      } catch (error) {
        this.offerHelp(`acc-lsp could not be started: ${String(error)}.`);
      }
      if (isLatest()) this.setStarting(false);
    })();
  }

  async stop(): Promise<void> {
    const { connection } = this;
    this.connection = undefined;
    await connection?.stop();
  }

  async execute<Result>(
    command: string,
    argument?: object,
    token?: vscode.CancellationToken,
  ): Promise<Result> {
    await this.ready();
    const client = this.connection?.client;
    if (!client?.isRunning())
      throw new Trouble("acc-lsp is not running.", { ...RESTART, ...SHOW_LOG });
    const request = { command: `acc-lsp.${command}`, arguments: argument ? [argument] : [] };
    try {
      return (await client.sendRequest(lsp.ExecuteCommandRequest.type, request, token)) as Result;
    } catch (error) {
      throw token?.isCancellationRequested ? new vscode.CancellationError() : error;
    }
  }

  /** For a command that may run one of LLVM's programs: the user sees it, and can cancel it. */
  async executeWithProgress<Result>(title: string, command: string, argument: object) {
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    return vscode.window.withProgress(options, (_, token) =>
      this.execute<Result>(command, argument, token),
    );
  }

  private setStarting(isStarting: boolean): void {
    this.isStarting = isStarting;
    this.changes.fire();
  }

  private async start(isLatest: () => boolean): Promise<void> {
    const { executable, tried, isSettingWrong } = await findServer();
    if (!isLatest()) return;
    for (const place of tried) this.log.info(`Tried ${place}`);
    if (!executable) {
      this.offerHelp(
        `acc-lsp was not found. Tried ${tried.join("; ")}. ` +
          'To install it, run "pipx install ." in a clone of its repository.',
      );
      return;
    }
    if (isSettingWrong) {
      this.offerHelp(`The setting acc-lsp.path names no executable. Using ${executable}.`);
    }
    this.log.info(`Starting ${executable}`);
    const connection = (this.connection = new Connection(executable, this.log, this.middleware));
    const failure = await connection.start();
    if (this.connection !== connection) return;
    if (failure) {
      await this.stop();
      this.offerHelp(`${executable} did not start as acc-lsp: ${failure}.`);
      return;
    }
    void connection.ended.then((how) => {
      if (this.connection === connection) this.recover(how);
    });
  }

  private recover(how: string): void {
    const now = Date.now();
    this.log.error(`The server crashed: ${how}.`);
    this.crashes = [...this.crashes.filter((time) => now - time < CRASH_MILLISECONDS), now];
    if (this.crashes.length < MAX_CRASHES) {
      this.restart();
      return;
    }
    this.crashes = [];
    this.changes.fire();
    const message = `acc-lsp crashed ${String(MAX_CRASHES)} times. The last time, ${how}.`;
    tell("Error", message, { ...RESTART, ...SHOW_LOG });
  }

  private offerHelp(message: string): void {
    this.log.warn(message);
    tell("Warning", message, FIND_IT);
  }
}
