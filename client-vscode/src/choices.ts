// Lets the user choose a setting's value from those that package.json lists.

import * as vscode from "vscode";

interface Manifest {
  contributes: {
    configuration: {
      properties: Record<string, { enum: (string | null)[]; enumItemLabels: string[] }>;
    };
  };
}

export async function chooseSetting(
  extension: vscode.Extension<unknown>,
  key: string,
  title: string,
): Promise<void> {
  const { properties } = (extension.packageJSON as Manifest).contributes.configuration;
  const schema = properties[`acc-lsp.${key}`];
  const uri = vscode.window.activeTextEditor?.document.uri;
  const settings = vscode.workspace.getConfiguration("acc-lsp", uri);
  const items = (schema?.enum ?? []).map((value, index) => ({
    value,
    label: schema?.enumItemLabels[index] ?? "",
    description: value === settings.get(key) ? "current" : "",
  }));
  const picked = await vscode.window.showQuickPick(items, { title });
  if (picked) await saveSetting(key, picked.value ?? undefined, uri);
}

/** Saves it for the folder that holds `uri`, or else for the workspace, or else for the user. */
export async function saveSetting(key: string, value: unknown, uri?: vscode.Uri): Promise<void> {
  const { WorkspaceFolder, Workspace, Global } = vscode.ConfigurationTarget;
  const elsewhere = vscode.workspace.workspaceFolders ? Workspace : Global;
  const target = uri && vscode.workspace.getWorkspaceFolder(uri) ? WorkspaceFolder : elsewhere;
  await vscode.workspace.getConfiguration("acc-lsp", uri).update(key, value, target);
}
