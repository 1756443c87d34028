import * as vscode from "vscode";
import { BuildOffer, chooseBuild, settingsMiddleware } from "./build";
import { Bytecode } from "./bytecode";
import { chooseSetting } from "./choices";
import { DataFlowPanel } from "./dataflow/panel";
import { onDidChangePython } from "./discovery";
import { isServed } from "./documents";
import { dumpPipeline, showPassDifference } from "./dumps";
import { showLocations } from "./lenses";
import { showFailure } from "./messages";
import { Preview } from "./preview";
import { QuickFix } from "./quickfix";
import { Server } from "./server";
import { StatusBar } from "./status";
import { LitTests } from "./tests";
import { showBeside, Texts } from "./texts";

type Commands = Record<string, (...parameters: never[]) => unknown>;

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("acc-lsp", { log: true });
  const server = (running = new Server(log));
  const texts = new Texts("acc-lsp-text");
  const preview = new Preview(server);
  const quickFix = new QuickFix(server);
  const bytecode = new Bytecode(server);
  const dataFlow = new DataFlowPanel(server, context.extensionUri);

  const ours: Commands = {
    previewPass: () => preview.chooseAndShow(),
    applyPreview: () => preview.apply(),
    refreshPreview: () => preview.refresh(),
    discardPreview: () => preview.discard(),
    quickFix: () => quickFix.open(),
    chooseBuild,
    chooseDeviceType: () => chooseSetting(context.extension, "deviceType", "Device type"),
    chooseRelease: () => chooseSetting(context.extension, "llvm", "LLVM release"),
    askAndDumpPipeline: () => dumpPipeline(server),
    openBytecode: (file?: vscode.Uri) => bytecode.open(file),
    showLocations,
    showDataFlow: () => dataFlow.show(),
    showLog: () => {
      log.show();
    },
    restart: () => {
      server.restart();
    },
  };
  // The server's commands whose results VS Code can show better than the server can.
  const taken: Commands = {
    goTo: showLocations,
    showPassDifference: (header: { uri: string }) => showPassDifference(server, texts, header),
  };
  server.middleware.workspace = settingsMiddleware;
  server.middleware.window = { showDocument: showBeside };
  server.middleware.executeCommand = (command, parameters, next): unknown => {
    const own = taken[command.replace("acc-lsp.", "")];
    // The library has already shown a failure of the server's.
    return own
      ? run(own, parameters)
      : Promise.resolve(next(command, parameters)).catch(() => null);
  };
  context.subscriptions.push(
    ...[log, texts, preview, bytecode, dataFlow, new StatusBar(server)],
    ...Object.entries(ours).map(([name, command]) =>
      vscode.commands.registerCommand(`acc-lsp.${name}`, (...given) => run(command, given)),
    ),
  );
  startOnDemand(server, context);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

async function run(command: Commands[string], parameters: unknown[]): Promise<void> {
  try {
    await command(...(parameters as never[]));
  } catch (error) {
    showFailure(error);
  }
}

/** A window without MLIR starts no server, and gets no Testing view. */
function startOnDemand(server: Server, context: vscode.ExtensionContext): void {
  const offer = new BuildOffer(context.workspaceState);
  const restart = () => {
    server.restartIfUsed();
  };
  let isInUse = false;
  const opened = (document: vscode.TextDocument) => {
    if (!isServed(document)) return;
    void server.ready();
    offer.consider(document).catch(showFailure);
    if (isInUse) return;
    isInUse = true;
    context.subscriptions.push(new LitTests(server));
    void onDidChangePython(restart).then((found) => context.subscriptions.push(...found));
  };
  context.subscriptions.push(
    vscode.workspace.onDidOpenTextDocument(opened),
    vscode.workspace.onDidGrantWorkspaceTrust(() => {
      restart();
      vscode.workspace.textDocuments.forEach(opened);
    }),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("acc-lsp.path")) restart();
    }),
  );
  vscode.workspace.textDocuments.forEach(opened);
}
