import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";

import { asRange } from "./documents";

/** What a click on a code lens does: go to its one target, or peek at several. */
export function showLocations(uri: string, from: lsp.Position, targets: lsp.Location[]) {
  return vscode.commands.executeCommand(
    "editor.action.goToLocations",
    vscode.Uri.parse(uri),
    new vscode.Position(from.line, from.character),
    targets.map((to) => new vscode.Location(vscode.Uri.parse(to.uri), asRange(to.range))),
    "peek",
    "What this names is not in the file.",
  );
}
