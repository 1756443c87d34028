import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";

export function asRange({ start, end }: lsp.Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}
