// Lets the user choose a pass and its options.

import * as vscode from "vscode";
import type { Server } from "./server";

interface Option {
  name: string;
  default: string;
  help: string;
  choices: string[];
}

interface Pass {
  name: string;
  title: string;
  options: Option[];
  /** `acc-lsp`, or the name of the build's program. */
  source?: string;
}

export type PassChoice =
  { pass: string; options: Record<string, string>; fromBuild?: true } | { pipeline: string };

/** The server takes this one from the settings, and the status bar shows it. */
const DEVICE_TYPE = "device-type";
const OURS = "acc-lsp";

let lastPipeline = "";

export function nameOf(choice: PassChoice): string {
  return "pass" in choice ? choice.pass : choice.pipeline;
}

export async function choosePass(
  server: Server,
  document: vscode.TextDocument,
): Promise<PassChoice | undefined> {
  const passes = await server.execute<Pass[]>("listPasses", { uri: document.uri.toString() });
  const rows: (vscode.QuickPickItem & { pass?: Pass })[] = passes.flatMap((pass, index) => [
    ...(pass.source && pass.source !== passes[index - 1]?.source
      ? [{ label: pass.source, kind: vscode.QuickPickItemKind.Separator }]
      : []),
    {
      label: pass.name,
      description: isOurs(pass) ? pass.title : `${pass.source ?? ""}: ${pass.title}`,
      pass,
    },
  ]);
  const picked = await vscode.window.showQuickPick(
    [...rows, { label: "A pipeline...", description: "Several passes, one after the other" }],
    { title: "Run a pass and preview it", matchOnDescription: true },
  );
  if (!picked) return undefined;
  if (!picked.pass) {
    const pipeline = await askForPipeline("Run a pipeline and preview it");
    return pipeline ? { pipeline } : undefined;
  }
  const options = await chooseOptions(picked.pass);
  return (
    options && { pass: picked.pass.name, options, ...(!isOurs(picked.pass) && { fromBuild: true }) }
  );
}

export async function askForPipeline(title: string): Promise<string | undefined> {
  const placeHolder = "cse,canonicalize or builtin.module(func.func(cse))";
  const given = await vscode.window.showInputBox({ title, placeHolder, value: lastPipeline });
  if (given) lastPipeline = given;
  return given;
}

function isOurs(pass: Pass): boolean {
  return (pass.source ?? OURS) === OURS;
}

async function chooseOptions(pass: Pass): Promise<Record<string, string> | undefined> {
  const options = pass.options.filter(({ name }) => name !== DEVICE_TYPE || !isOurs(pass));
  const given: Record<string, string> = {};
  const valueOf = (option: Option) => given[option.name] ?? option.default;
  while (options.length) {
    const rows = options.map((option) => ({
      label: `${option.name}=${valueOf(option)}`,
      description: option.help,
      option,
    }));
    const picked = await vscode.window.showQuickPick(
      [{ label: "$(play) Preview", option: undefined }, ...rows],
      { title: pass.name, placeHolder: "Preview the pass, or change an option first" },
    );
    if (!picked) return undefined;
    const { option } = picked;
    if (!option) break;
    const title = `${option.name}: ${option.help}`;
    const value = await (option.choices.length
      ? vscode.window.showQuickPick(option.choices, { title })
      : vscode.window.showInputBox({ title, value: valueOf(option) }));
    if (value !== undefined) given[option.name] = value;
  }
  return given;
}
