//! The sizes of what a graph's drawing holds. The text is in a fixed-width font, so nothing has to be measured.

use super::{Edge, Graph, Node};
use crate::bridge::helpers::{EdgeShape, Pair, Shapes};
use crate::format::shorten;

/// Of a 12 px font.
const LETTER_WIDTH: f64 = 7.25;
pub const LINE_HEIGHT: f64 = 16.0;
pub const TITLE_HEIGHT: f64 = 24.0;
pub const PADDING: f64 = 8.0;

const LONGEST_LINE: usize = 64;
pub const MOST_LINES: usize = 40;

pub fn width(text: &str) -> f64 {
    text.chars().map(|letter| if letter < '\u{2E80}' { LETTER_WIDTH } else { 2.0 * LETTER_WIDTH }).sum()
}

pub fn node_size(node: &Node) -> Pair {
    let heading = width(&node.title) + if node.note.is_empty() { 0.0 } else { width(&node.note) + 2.0 * PADDING };
    let widest = node.lines.iter().map(|line| width(&line.text)).fold(heading, f64::max);
    let body = if node.lines.is_empty() { 0.0 } else { node.lines.len() as f64 * LINE_HEIGHT + PADDING };
    ((widest + 2.0 * PADDING).ceil(), TITLE_HEIGHT + body)
}

/// Cuts texts and long blocks down to what can be read in a drawing.
pub fn abridge(graph: &mut Graph) {
    for node in &mut graph.nodes {
        node.title = shorten(&node.title, LONGEST_LINE);
        if node.lines.len() > MOST_LINES {
            // The terminator stays, as it explains the edges.
            let cut: Vec<_> = node.lines.drain(MOST_LINES - 2..node.lines.len() - 1).collect();
            let (text, is_changed) = (format!("; {} more lines", cut.len()), cut.iter().any(|line| line.is_changed));
            node.lines.insert(MOST_LINES - 2, super::Line { text, is_changed });
        }
        for line in &mut node.lines {
            if let Some((end, _)) = line.text.char_indices().nth(LONGEST_LINE) {
                line.text.replace_range(end.., "…");
            }
        }
    }
    graph.edges.iter_mut().for_each(|edge| edge.label = shorten(&edge.label, 20));
}

/// How far a node's edge to itself reaches out from its right side.
const SELF_EDGE_REACH: f64 = 26.0;

/// Edges from a node to itself are left out, and get room beside the node.
pub fn shapes(graph: &Graph) -> Shapes {
    let mut nodes: Vec<_> = graph.nodes.iter().map(node_size).collect();
    let mut edges = Vec::new();
    for Edge { from, to, label, .. } in &graph.edges {
        let label = if label.is_empty() { (0.0, 0.0) } else { (width(label), LINE_HEIGHT) };
        if from != to {
            edges.push(EdgeShape { from: *from, to: *to, label });
        } else if !graph.sideways {
            nodes[*from].0 += 2.0 * (SELF_EDGE_REACH + label.0);
        }
    }
    Shapes { nodes, edges, sideways: graph.sideways }
}

/// The points of a node's edge to itself, and the centre of its label.
pub fn self_edge(node: &Node, (x, y): Pair, label: &str) -> (Vec<Pair>, Pair) {
    let (width, height) = node_size(node);
    let (side, reach) = (x + width / 2.0, (height / 3.0).min(20.0));
    let far = side + SELF_EDGE_REACH;
    (
        vec![(side, y + reach), (far, y + reach), (far, y - reach), (side, y - reach)],
        (far + 2.0 + self::width(label) / 2.0, y),
    )
}

/// Where the way from a node's centre to a point leaves its box.
pub fn border(node: &Node, (x, y): Pair, towards: Pair) -> Pair {
    let ((width, height), dx, dy) = (node_size(node), towards.0 - x, towards.1 - y);
    let share = (width / 2.0 / dx.abs()).min(height / 2.0 / dy.abs()).min(1.0);
    (x + dx * share, y + dy * share)
}

/// An SVG path along the points, with its corners rounded.
pub fn path(points: &[Pair]) -> String {
    // An arrowhead is turned as the last segment is, so that must have a length.
    let mut points = points.to_vec();
    points.dedup_by(|a, b| (a.0 - b.0).hypot(a.1 - b.1) < 0.5);
    let [(x, y), .., last] = points[..] else { return String::new() };
    let mut path = format!("M{x:.1},{y:.1}");
    for &[(x, y), next] in points[1..].array_windows() {
        path += &format!("Q{x:.1},{y:.1} {:.1},{:.1}", (x + next.0) / 2.0, (y + next.1) / 2.0);
    }
    path + &format!("L{:.1},{:.1}", last.0, last.1)
}
