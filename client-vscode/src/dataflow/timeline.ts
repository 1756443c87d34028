// Draws a function's variables as a table: time runs to the right, with a row for each side.

import { type Html, html, leadsTo } from "./html";
import type { DataEvent, FunctionFlow, Side, Variable } from "./model";

const MARKS: Record<string, [mark: string, meaning: string]> = {
  read: ["R", "read"],
  write: ["W", "write"],
  "to-device": ["↓", "copy to the device"],
  "to-host": ["↑", "copy to the host"],
  map: ["+", "map"],
  unmap: ["−", "unmap"],
  keep: ["=", "only the count changes"],
  allocate: ["◇", "allocate"],
  free: ["×", "free"],
  unknown: ["?", "unknown effect"],
};
const STATES = { latest: "latest value", stale: "out of date", unsure: "cannot tell" };

interface Axis {
  /** Runs of columns that belong to one line. */
  lines: { first: DataEvent; columns: number }[];
  columnOf: Map<DataEvent, number>;
  width: number;
}

export function timeline({ name, range, variables }: FunctionFlow): Html {
  const heading = html`<h2><a ${leadsTo(range, `Go to ${name}`)}>${name}</a></h2>`;
  if (!variables.length)
    return html`${heading}<p>No variable of this function reaches the device.</p>`;
  const axis = axisOf(variables);
  const lines = axis.lines.map(
    ({ first, columns }) =>
      html`<th colspan="${columns}"><a ${leadsTo(first.range, placeOf(first))}>${placeOf(first).replace(/.*\D/, "")}</a></th>`,
  );
  const files = new Set(
    axis.lines.map(({ first }) => first.source?.replace(/:\d+$/, "") ?? "line"),
  );
  return html`${heading}<div class="scrolls"><table class="timeline">
    <thead><tr><th class="name" colspan="2">${files.size === 1 ? [...files].join() : "line"}</th>${lines}</tr></thead>
    ${variables.map((variable) => rowsOf(variable, axis))}</table></div>`;
}

export function legend(): Html {
  const marks = Object.values(MARKS).map(
    ([mark, meaning]) => html`<li><span class="mark">${mark}</span>${meaning}</li>`,
  );
  const states = Object.entries(STATES).map(
    ([state, meaning]) => html`<li><span class="band ${state}"></span>${meaning}</li>`,
  );
  return html`<ul class="legend">${states}${marks}
    <li><span class="mark queued">W</span>asynchronous</li><li><span class="mark fault">R</span>fault</li></ul>`;
}

function placeOf({ source, range }: DataEvent): string {
  return source ?? `line ${String(range.start.line + 1)}`;
}

/** Events of one line share columns, as far as each variable's own order allows. */
function axisOf(variables: Variable[]): Axis {
  const all = variables.flatMap((variable) =>
    variable.events.map((event) => ({ variable, event })),
  );
  const axis: Axis = { lines: [], columnOf: new Map(), width: 0 };
  let taken = new Map<Variable, number>();
  for (const { variable, event } of all.sort((a, b) => a.event.order - b.event.order)) {
    let line = axis.lines.at(-1);
    if (!line || placeOf(line.first) !== placeOf(event)) {
      axis.lines.push((line = { first: event, columns: 0 }));
      taken = new Map();
    }
    const column = taken.get(variable) ?? 0;
    taken.set(variable, column + 1);
    if (column === line.columns) {
      line.columns += 1;
      axis.width += 1;
    }
    axis.columnOf.set(event, axis.width - line.columns + column);
  }
  return axis;
}

function rowsOf(variable: Variable, axis: Axis): Html {
  const { name, range } = variable;
  return html`<tbody>
    <tr><th class="name" rowspan="2"><a ${leadsTo(range, `Go to ${name}`)}>${name}</a></th>${row(variable, "host", axis)}</tr>
    <tr>${row(variable, "device", axis)}</tr></tbody>`;
}

function row({ name, events }: Variable, side: Side, axis: Axis): Html {
  const cells = [html`<th class="side">${side}</th>`];
  let [next, state] = [0, "absent"];
  const fillTo = (column: number) => {
    if (column > next) cells.push(html`<td class="${state}" colspan="${column - next}"></td>`);
    next = column + 1;
  };
  for (const event of events.toSorted((a, b) => a.order - b.order)) {
    fillTo(axis.columnOf.get(event) ?? next);
    state = stateAfter(event, side);
    cells.push(html`<td class="${state}">${event.side === side ? markOf(name, event) : ""}</td>`);
  }
  fillTo(axis.width);
  return html`${cells}`;
}

function stateAfter({ mapped, latest }: DataEvent, side: Side): keyof typeof STATES | "absent" {
  if (side === "device" && mapped === false) return "absent";
  if (latest === null || (side === "device" && mapped === null)) return "unsure";
  return latest === side || latest === "both" ? "latest" : "stale";
}

function markOf(name: string, event: DataEvent): Html {
  const { kind, text, queue, fault, range } = event;
  const notes = [queue && `on queue ${queue}`, fault].filter(Boolean).join(", ");
  const description = `${name}, ${placeOf(event)}: ${text}${notes && ` (${notes})`}`;
  const style = ["mark", queue && "queued", fault && "fault"].filter(Boolean).join(" ");
  return html`<a class="${style}" ${leadsTo(range, description)}>${MARKS[kind]?.[0] ?? "?"}</a>`;
}
