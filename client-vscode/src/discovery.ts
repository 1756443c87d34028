// Finds the server: by the setting, then in the workspace's Python environment, then on PATH.

import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import which from "which";

const COMMAND = "acc-lsp";
const WORKSPACE_FOLDER = "${workspaceFolder}";
const SCRIPTS = process.platform === "win32" ? "Scripts" : "bin";

export interface Search {
  executable?: string;
  /** The places that did not have it, in order. */
  tried: string[];
  /** The setting names something that is not there. */
  isSettingWrong: boolean;
}

/** The part of the Python extension's API that is used here. */
interface PythonApi {
  environments: {
    getActiveEnvironmentPath(folder?: vscode.Uri): { path: string };
    onDidChangeActiveEnvironmentPath: vscode.Event<unknown>;
  };
}

export async function findServer(): Promise<Search> {
  const { isTrusted } = vscode.workspace;
  // Whatever is found through a folder is the workspace's choice.
  const folders = isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  const configured = fromSetting(folders);
  const candidates = new Set([...configured, ...(await inPythonEnvironments(folders)), COMMAND]);
  const tried = isTrusted ? [] : ["nothing in this workspace, which is not trusted"];
  for (const candidate of candidates) {
    const found = await which(candidate, { nothrow: true });
    if (found) {
      const isSettingWrong = configured.length > 0 && !configured.includes(candidate);
      return { executable: path.resolve(found), tried, isSettingWrong };
    }
    tried.push(candidate === COMMAND ? `${COMMAND} on PATH` : candidate);
  }
  return { tried, isSettingWrong: configured.length > 0 };
}

export async function onDidChangePython(listener: () => unknown): Promise<vscode.Disposable[]> {
  const python = await pythonApi();
  return python ? [python.environments.onDidChangeActiveEnvironmentPath(listener)] : [];
}

function fromSetting(folders: readonly vscode.WorkspaceFolder[]): string[] {
  // VS Code leaves out an untrusted workspace's value: see `restrictedConfigurations`.
  const setting = vscode.workspace.getConfiguration("acc-lsp").get<string | null>("path");
  if (!setting) return [];
  const given = setting.replace(/^~(?=[/\\])/, () => homedir()).replace(WORKSPACE_FOLDER, ".");
  if (path.isAbsolute(given) || path.basename(given) === given) return [given];
  return folders.map((folder) => path.join(folder.uri.fsPath, given));
}

async function inPythonEnvironments(folders: readonly vscode.WorkspaceFolder[]): Promise<string[]> {
  const python = folders.length ? await pythonApi() : undefined;
  return folders.flatMap(({ uri }) => {
    // This is an interpreter or an environment's folder, or just `python` if none is chosen.
    const active = python?.environments.getActiveEnvironmentPath(uri).path ?? "";
    const parent = path.dirname(active);
    const chosen = [parent, path.join(parent, SCRIPTS), path.join(active, SCRIPTS)];
    const local = [".venv", "venv"].map((name) => path.join(uri.fsPath, name, SCRIPTS));
    return [...(path.isAbsolute(active) ? chosen : []), ...local].map((folder) =>
      path.join(folder, COMMAND),
    );
  });
}

async function pythonApi(): Promise<PythonApi | undefined> {
  const extension = vscode.extensions.getExtension<PythonApi>("ms-python.python");
  // A fault in that extension should not stop this one.
  return extension?.activate().then(undefined, () => undefined);
}
