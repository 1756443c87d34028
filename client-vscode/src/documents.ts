// Which documents the server sees, and conversions of its places in them.

import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";
import { Trouble } from "./messages";

export const BYTECODE_SCHEME = "acc-lsp-bytecode";
export const DOCUMENTS = ["file", "untitled", BYTECODE_SCHEME].map((scheme) => ({
  language: "mlir",
  scheme,
}));

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(DOCUMENTS, document) > 0;
}

export function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !isServed(editor.document)) throw new Trouble("Open an MLIR file first.");
  return editor;
}

export function asRange({ start, end }: lsp.Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}
