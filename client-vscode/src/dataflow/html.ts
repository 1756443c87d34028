// Builds HTML in which whatever is filled in stays text, unless it was itself built here.

import type { Range } from "vscode-languageclient";

export class Html {
  constructor(readonly text: string) {}
}

type Part = string | number | Html | Html[];

export function html(fixed: TemplateStringsArray, ...parts: Part[]): Html {
  return new Html(String.raw({ raw: fixed }, ...parts.map(render)));
}

/** The attributes of something that leads to a place in the file, and is described below. */
export function leadsTo({ start }: Range, description: string): Html {
  return html`tabindex="0" data-line="${start.line}" data-character="${start.character}" aria-label="${description}"`;
}

function render(part: Part): string {
  if (Array.isArray(part)) return part.map(render).join("");
  if (part instanceof Html) return part.text;
  return String(part).replace(/[&<>"']/g, (special) => `&#${String(special.charCodeAt(0))};`);
}
