// Pass dumps: making one, and showing what one pass changed.

import * as vscode from "vscode";
import { requireTrust } from "./build";
import { activeEditor } from "./documents";
import { tell } from "./messages";
import { askForPipeline } from "./passes";
import type { Server } from "./server";
import type { Texts } from "./texts";

interface Difference {
  title: string;
  before: string;
  after: string;
  diff: string;
}

export async function dumpPipeline(server: Server): Promise<void> {
  requireTrust();
  const uri = activeEditor().document.uri.toString();
  const pipeline = await askForPipeline("Dump the IR after each pass");
  if (pipeline)
    await server.executeWithProgress("Running the pipeline", "dumpPipeline", { uri, pipeline });
}

/** Side by side. Left to itself, the server would open a unified diff. */
export async function showPassDifference(server: Server, texts: Texts, header: { uri: string }) {
  const found = await server.execute<Difference>("showPassDifference", { ...header, show: false });
  if (!found.diff) {
    tell("Information", `${found.title}: there is no difference to show.`);
    return;
  }
  const dump = vscode.Uri.parse(header.uri);
  const sides = [await texts.add(dump, found.before), await texts.add(dump, found.after)];
  await vscode.commands.executeCommand("vscode.diff", ...sides, found.title);
}
