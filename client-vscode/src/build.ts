// The setting `tools`, which names the user's LLVM build: offering it, choosing it, passing it on.

import { readdir } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";
import { saveSetting } from "./choices";
import { plain, Trouble } from "./messages";

const WORKSPACE_FOLDER = "${workspaceFolder}";
const OPT_PROGRAM = /^(mlir|fir)-opt(-[\d.]+)?(\.exe)?$/;
const DECLINED = "declinedBuild";

/** The server never hears of `tools` in an untrusted workspace, even from the user's settings. */
export const settingsMiddleware: NonNullable<lsp.Middleware["workspace"]> = {
  configuration: async (params, token, next) => {
    const sections = await next(params, token);
    return Array.isArray(sections) ? sections.map(withTools) : sections;
  },
  // Without the values, so that the server asks for them.
  didChangeConfiguration: (_, next) => next(undefined),
};

function withTools(section: unknown): lsp.LSPAny {
  const { tools, ...others } = (section ?? {}) as Record<string, unknown>;
  if (!vscode.workspace.isTrusted || typeof tools !== "string" || !tools) return others;
  return { ...others, tools: tools.replace(WORKSPACE_FOLDER, ".") };
}

export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  throw new Trouble("LLVM's programs run only in a workspace that you trust.", {
    "Manage Trust": ["workbench.trust.manage"],
  });
}

export class BuildOffer {
  private readonly visited = new Set<string>();

  constructor(private readonly memory: vscode.Memento) {}

  /** Asks once for each folder. Nothing in the build is run before the user agrees. */
  async consider({ uri }: vscode.TextDocument): Promise<void> {
    const folder = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath;
    if (!folder || !vscode.workspace.isTrusted || this.visited.has(folder)) return;
    this.visited.add(folder);
    const isChosen = vscode.workspace.getConfiguration("acc-lsp", uri).get("tools");
    if (isChosen || process.env.ACC_LSP_TOOLS || this.memory.get(DECLINED)) return;
    const [found] = await buildsIn(folder, /^build/);
    if (!found) return;
    const answer = await vscode.window.showInformationMessage(
      plain(
        `Use the LLVM build in ${found}? acc-lsp would run its verifier on opening and saving.`,
      ),
      "Use It",
      "Don't Ask Again",
    );
    if (answer === "Use It") await saveSetting("tools", `${WORKSPACE_FOLDER}/${found}`, uri);
    else if (answer) await this.memory.update(DECLINED, true);
  }
}

export async function chooseBuild(): Promise<void> {
  requireTrust();
  const uri = vscode.window.activeTextEditor?.document.uri;
  const folder =
    (uri && vscode.workspace.getWorkspaceFolder(uri)) ?? vscode.workspace.workspaceFolders?.[0];
  const current = vscode.workspace.getConfiguration("acc-lsp", uri).get<string>("tools") ?? "";
  const local = folder ? await buildsIn(folder.uri.fsPath, /^build/) : [];
  const installed = await buildsIn("/usr/lib", /^llvm-/);
  const values = new Set([
    current,
    ...local.map((found) => `${WORKSPACE_FOLDER}/${found}`),
    ...installed.map((found) => `/usr/lib/${found}`),
    "",
  ]);
  const rows = [...values].map((value) => ({
    value,
    label: value.replace(`${WORKSPACE_FOLDER}/`, "") || "No build",
    description: value === current ? "current" : "",
  }));
  const picked = await vscode.window.showQuickPick(
    [...rows, { label: "Browse...", value: undefined }],
    {
      title: "The folder of LLVM's programs",
    },
  );
  const value = picked && (picked.value ?? (await browse()));
  if (value !== undefined) await saveSetting("tools", value, uri ?? folder?.uri);
}

async function browse(): Promise<string | undefined> {
  const options = {
    canSelectFiles: false,
    canSelectFolders: true,
    title: "The folder that holds mlir-opt",
  };
  return (await vscode.window.showOpenDialog(options))?.[0]?.fsPath;
}

/** The `NAME/bin` folders under `parent` that hold an opt program, relative to it. */
async function buildsIn(parent: string, name: RegExp): Promise<string[]> {
  const namesIn = (folder: string) => readdir(folder).catch((): string[] => []);
  const found: string[] = [];
  for (const build of (await namesIn(parent)).filter((one) => name.test(one)).sort()) {
    const programs = await namesIn(path.join(parent, build, "bin"));
    if (programs.some((one) => OPT_PROGRAM.test(one))) found.push(`${build}/bin`);
  }
  return found;
}
