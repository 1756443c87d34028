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
}

export interface PassChoice {
  pass: string;
  options: Record<string, string>;
}

/** The server takes this one from the settings, and the status bar shows it. */
const DEVICE_TYPE = "device-type";

export async function choosePass(server: Server): Promise<PassChoice | undefined> {
  const passes = await server.execute<Pass[]>("listPasses");
  const picked = await vscode.window.showQuickPick(
    passes.map((pass) => ({ label: pass.name, description: pass.title, pass })),
    { title: "Run a pass and preview it", matchOnDescription: true },
  );
  const options = picked && (await chooseOptions(picked.pass));
  return options && { pass: picked.pass.name, options };
}

async function chooseOptions(pass: Pass): Promise<Record<string, string> | undefined> {
  const options = pass.options.filter(({ name }) => name !== DEVICE_TYPE);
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
