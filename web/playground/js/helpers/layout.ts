// A worker that places the nodes and edges of a graph, with dagre.
import { Graph, layout } from "@dagrejs/dagre";
import { answerWith } from "./helper.js";

type Pair = [number, number];

export interface Shapes {
  /** The width and height of each node. */
  nodes: Pair[];
  /** Each edge's ends, and the size of its label. */
  edges: { from: number; to: number; label: Pair }[];
  sideways: boolean;
}

export interface Layout {
  size: Pair;
  /** The centre of each node. */
  nodes: Pair[];
  edges: { points: Pair[]; label: Pair }[];
}

interface Point {
  x?: number;
  y?: number;
}

const pair = ({ x = 0, y = 0 }: Point): Pair => [x, y];

answerWith(({ nodes, edges, sideways }: Shapes): Layout => {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir: sideways ? "LR" : "TB", nodesep: sideways ? 14 : 28, ranksep: 40, marginx: 16, marginy: 16 });
  nodes.forEach(([width, height], index) => graph.setNode(String(index), { width, height }));
  const names = edges.map(({ from, to, label: [width, height] }, index) => {
    const name = { v: String(from), w: String(to), name: String(index) };
    graph.setEdge(name, { width, height, labelpos: "c" });
    return name;
  });
  layout(graph);
  const { width = 0, height = 0 } = graph.graph() as { width?: number; height?: number };
  return {
    size: [width, height],
    nodes: nodes.map((_, index) => pair(graph.node(String(index)) as Point)),
    edges: names.map((name) => {
      const edge = graph.edge(name) as Point & { points: Point[] };
      return { points: edge.points.map(pair), label: pair(edge) };
    }),
  };
});
