//! A graph as SVG. It carries its own styles, so that it looks the same as a file.

use yew::prelude::*;

use crate::bridge::Failure;
use crate::bridge::helpers::{self, Layout, Pair};
use crate::graph::geometry::{self, LINE_HEIGHT, PADDING, TITLE_HEIGHT};
use crate::graph::{Change, Edge, Graph, Node};
use crate::shared::Shared;
use crate::task::Control;
use crate::text::lexer::{Kind, Language, tokens};

pub struct Placed {
    pub graph: Graph,
    pub layout: Layout,
}

impl Placed {
    /// The centre and the size of each node.
    pub fn boxes(&self) -> Vec<[Pair; 2]> {
        self.layout
            .nodes
            .iter()
            .zip(&self.graph.nodes)
            .map(|(&centre, node)| [centre, geometry::node_size(node)])
            .collect()
    }

    pub async fn new(mut graph: Graph, control: &Control) -> Result<Self, Failure> {
        geometry::abridge(&mut graph);
        Ok(Self { layout: helpers::lay_out(&geometry::shapes(&graph), control).await?, graph })
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub placed: Shared<Placed>,
    pub node: NodeRef,
}

#[component]
pub fn Drawing(Props { placed, node: svg }: &Props) -> Html {
    let Placed { graph, layout } = &**placed;
    let mut routes = layout.edges.iter();
    let edge = |it: &Edge| {
        let (from, to) = (layout.nodes[it.from], layout.nodes[it.to]);
        if it.from == it.to {
            let (points, label) = geometry::self_edge(&graph.nodes[it.from], from, &it.label);
            return edge(it, &points, label);
        }
        let route = routes.next().expect("each edge between two nodes has a route");
        // The layout's boxes may be wider than those drawn, to leave room for an edge from a node to itself.
        let mut points = route.points.clone();
        let last = points.len() - 1;
        points[0] = geometry::border(&graph.nodes[it.from], from, points[1]);
        points[last] = geometry::border(&graph.nodes[it.to], to, points[last - 1]);
        edge(it, &points, route.label)
    };
    let arrow = |id: &'static str| {
        html! {
            <marker {id} viewBox="0 0 10 10" refX="9" refY="5" markerWidth="9" markerHeight="9" markerUnits="userSpaceOnUse" orient="auto">
                <path d="M0,1L10,5L0,9z" />
            </marker>
        }
    };
    let (width, height) = (layout.size.0.ceil(), layout.size.1.ceil());
    let description = format!("{}: {} nodes and {} edges", graph.title, graph.nodes.len(), graph.edges.len());
    html! {
        <svg ref={svg} class="drawing" role="img" aria-label={description} width={width.to_string()} height={height.to_string()}
            viewBox={format!("0 0 {width} {height}")}>
            <style>{include_str!("../../css/drawing.css")}</style>
            <defs>{arrow("arrow")}{arrow("back-arrow")}</defs>
            <rect class="paper" width="100%" height="100%" />
            <g>{ for graph.edges.iter().map(edge) }</g>
            <g>{ for graph.nodes.iter().zip(&layout.nodes).map(|(it, &centre)| node(it, centre)) }</g>
        </svg>
    }
}

fn edge(edge: &Edge, points: &[Pair], (x, y): Pair) -> Html {
    let (width, number) = (geometry::width(&edge.label) + 4.0, |value: f64| format!("{value:.1}"));
    html! {
        <g class={classes!("edge", edge.is_back.then_some("back"))}>
            <path d={geometry::path(points)} />
            if !edge.label.is_empty() {
                <rect class="paper" x={number(x - width / 2.0)} y={number(y - LINE_HEIGHT / 2.0)} width={number(width)} height={number(LINE_HEIGHT)} />
                <text x={number(x)} y={number(y + 4.0)}>{&edge.label}</text>
            }
        </g>
    }
}

fn node(node: &Node, (x, y): Pair) -> Html {
    let (width, height) = geometry::node_size(node);
    let change = node.change.map(|change| if change == Change::Added { "added" } else { "changed" });
    let class = classes!("node", change, (node.loop_depth > 0).then_some("in-loop"), node.is_faint.then_some("faint"));
    let line = |(index, line): (usize, &crate::graph::Line)| {
        let top = TITLE_HEIGHT + PADDING / 2.0 + index as f64 * LINE_HEIGHT;
        // Only the opcode is coloured, which keeps a large drawing light.
        let opcode = tokens(&line.text, Language::Ir)
            .find(|token| token.kind == Kind::Keyword)
            .map_or(0..0, |token| token.range());
        html! {
            <>
                if line.is_changed {
                    <rect class="new" x="1" y={top.to_string()} width={(width - 2.0).to_string()} height={LINE_HEIGHT.to_string()} />
                }
                <text x={PADDING.to_string()} y={(top + 12.0).to_string()}>
                    {&line.text[..opcode.start]}<tspan>{&line.text[opcode.clone()]}</tspan>{&line.text[opcode.end..]}
                </text>
            </>
        }
    };
    let frame = |class: &'static str, height: f64| html! { <rect {class} rx="4" width={width.to_string()} height={height.to_string()} /> };
    html! {
        <g {class} transform={format!("translate({:.1},{:.1})", x - width / 2.0, y - height / 2.0)}>
            {frame("body", height)}
            {frame("heading", TITLE_HEIGHT)}
            <text class="name" x={PADDING.to_string()} y="16">{&node.title}</text>
            if !node.note.is_empty() { <text class="note" x={(width - PADDING).to_string()} y="16">{&node.note}</text> }
            { for node.lines.iter().enumerate().map(line) }
            {frame("frame", height)}
        </g>
    }
}
