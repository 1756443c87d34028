// Draws the device's call graph from left to right: constructs, then what they call.

import { type Html, html, leadsTo } from "./html";
import type { CallGraph, GraphNode } from "./model";

const [WIDTH, HEIGHT, ACROSS, DOWN, MARGIN] = [150, 40, 230, 56, 4];
const MAX_NAME = 18;
const MAX_NODES = 200;

interface Box {
  node: GraphNode;
  x: number;
  y: number;
}

export function callGraph(graph: CallGraph): Html {
  if (!graph.edges.length) return html`<p>Device code calls no function here.</p>`;
  const boxes = layOut(graph);
  const extent = (of: (box: Box) => number) => Math.max(...[...boxes.values()].map(of));
  const arrows = graph.edges.flatMap(({ from, to, level, range }) => {
    const [caller, callee] = [boxes.get(from), boxes.get(to)];
    if (!caller || !callee) return [];
    const description = `${caller.node.name} calls ${callee.node.name}${level ? ` in a ${level} loop` : ""}`;
    return html`<g class="call" ${leadsTo(range, description)}>${arrow(caller, callee, level ?? "")}</g>`;
  });
  const hidden = graph.nodes.length - boxes.size;
  return html`<div class="scrolls"><svg class="graph" width="${extent(({ x }) => x + ACROSS)}" height="${extent(({ y }) => y + DOWN)}">
    <marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>
    ${arrows}${[...boxes.values()].map(box)}</svg></div>${hidden ? html`<p>${hidden} more are not drawn.</p>` : ""}`;
}

/** Each node stands to the right of its callers, but for those that call it recursively. */
function layOut({ nodes, edges }: CallGraph): Map<number, Box> {
  const shown = new Map(nodes.slice(0, MAX_NODES).map((node) => [node.id, node]));
  const callees = new Map([...shown.keys()].map((id) => [id, new Set<number>()]));
  for (const { from, to } of edges) if (shown.has(to)) callees.get(from)?.add(to);
  const [seen, callersFirst] = [new Set<number>(), [] as number[]];
  const visit = (id: number) => {
    if (seen.has(id)) return;
    seen.add(id);
    callees.get(id)?.forEach(visit);
    callersFirst.unshift(id);
  };
  for (const id of shown.keys()) visit(id);
  const [depths, placed] = [new Map<number, number>(), new Set<number>()];
  for (const id of callersFirst) {
    placed.add(id);
    for (const callee of callees.get(id) ?? []) {
      if (!placed.has(callee))
        depths.set(callee, Math.max(depths.get(callee) ?? 0, (depths.get(id) ?? 0) + 1));
    }
  }
  const [boxes, heights] = [new Map<number, Box>(), [] as number[]];
  for (const [id, node] of shown) {
    const depth = depths.get(id) ?? 0;
    const row = heights[depth] ?? 0;
    heights[depth] = row + 1;
    boxes.set(id, { node, x: MARGIN + depth * ACROSS, y: MARGIN + row * DOWN });
  }
  return boxes;
}

function box({ node, x, y }: Box): Html {
  const { name, kind, level, range } = node;
  const lacksRoutine = kind === "function" && level === null;
  const detail =
    kind === "construct"
      ? `line ${String(range.start.line + 1)}`
      : level
        ? `routine ${level}`
        : "no routine";
  const label = name.length > MAX_NAME ? `${name.slice(0, MAX_NAME - 1)}…` : name;
  return html`<g class="node ${kind} ${lacksRoutine ? "fault" : ""}" transform="translate(${x} ${y})" ${leadsTo(range, `${name}: ${detail}`)}>
    <rect width="${WIDTH}" height="${HEIGHT}" rx="${kind === "construct" ? 0 : 8}"/>
    <text x="8" y="17">${label}</text><text class="detail" x="8" y="32">${detail}</text></g>`;
}

function arrow(caller: Box, callee: Box, label: string): Html {
  const [x, y] = [caller.x + WIDTH, caller.y + HEIGHT / 2];
  const bend = (ACROSS - WIDTH) / 2;
  // A call that skips a column, or goes back, runs in the gap below the boxes.
  const gap = callee.y + (HEIGHT + DOWN) / 2;
  const [toX, toY] = [callee.x, callee.y + HEIGHT / 2];
  const path =
    toX === caller.x + ACROSS
      ? html`M${x} ${y}C${x + bend} ${y} ${toX - bend} ${toY} ${toX} ${toY}`
      : toX > caller.x
        ? html`M${x} ${y}C${x + bend} ${y} ${x + bend} ${gap} ${x + 2 * bend} ${gap}H${toX - 2 * bend}C${toX - bend} ${gap} ${toX - bend} ${toY} ${toX} ${toY}`
        : html`M${x} ${y}C${x + bend} ${y} ${x + bend} ${gap} ${x} ${gap}H${toX + WIDTH / 2}V${callee.y + HEIGHT}`;
  const [labelX, labelY] =
    toX === caller.x + ACROSS ? [x + bend, (y + toY) / 2] : [x + bend, (y + gap) / 2];
  return html`<path class="reach" d="${path}"/><path d="${path}" marker-end="url(#tip)"/>
    <text class="detail" x="${labelX}" y="${labelY - 4}" text-anchor="middle">${label}</text>`;
}
