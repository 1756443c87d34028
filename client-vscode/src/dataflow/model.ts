// The parts of the result of `acc-lsp.dataFlow` that are drawn. See schemas/commands.json.

import type { Range } from "vscode-languageclient";

export type Side = "host" | "device";

export interface DataEvent {
  order: number;
  kind: string;
  side: Side;
  text: string;
  mapped: boolean | null;
  latest: Side | "both" | null;
  queue: string | null;
  fault: string | null;
  range: Range;
  source: string | null;
}

export interface Variable {
  name: string;
  range: Range;
  events: DataEvent[];
}

export interface FunctionFlow {
  name: string;
  range: Range;
  variables: Variable[];
}

export interface GraphNode {
  id: number;
  name: string;
  kind: "construct" | "function";
  level: string | null;
  range: Range;
}

export interface CallGraph {
  nodes: GraphNode[];
  edges: { from: number; to: number; level: string | null; range: Range }[];
}

export interface DataFlow {
  functions: FunctionFlow[];
  callGraph: CallGraph;
}
