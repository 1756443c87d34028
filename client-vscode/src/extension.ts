import * as vscode from "vscode";
import { chooseSetting } from "./choices";
import { onDidChangePython } from "./discovery";
import { showLocations } from "./lenses";
import { choosePass } from "./passes";
import { Preview } from "./preview";
import { Server } from "./server";
import { StatusBar } from "./status";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("acc-lsp", { log: true });
  const server = (running = new Server(log));
  const preview = new Preview(server);
  const restart = () => server.restart();
  const commands = {
    previewPass: async () => {
      const document = vscode.window.activeTextEditor?.document;
      const choice = document && (await choosePass(server));
      if (choice) await preview.show(document, choice);
    },
    applyPreview: () => preview.apply(),
    discardPreview: () => preview.discard(),
    chooseDeviceType: () => chooseSetting(context.extension, "deviceType", "Device type"),
    chooseRelease: () => chooseSetting(context.extension, "llvm", "LLVM release"),
    showLog: () => {
      log.show();
    },
    restart,
    showLocations,
  };
  context.subscriptions.push(
    log,
    preview,
    new StatusBar(server),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`acc-lsp.${name}`, run),
    ),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("acc-lsp.path")) await restart();
    }),
  );
  await restart();
  context.subscriptions.push(...(await onDidChangePython(restart)));
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
