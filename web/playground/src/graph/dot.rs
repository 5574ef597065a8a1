//! Writes a graph for Graphviz.

use super::{Change, Graph};

/// In a quoted string of DOT, a backslash starts an escape and an ampersand an entity.
fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

pub fn write(graph: &Graph) -> String {
    let direction = if graph.sideways { "LR" } else { "TB" };
    let mut dot = format!("digraph {{\n  label=\"{}\";\n  rankdir={direction};\n", escaped(&graph.title));
    dot += "  node [shape=box, fontname=monospace, style=filled, fillcolor=white];\n";
    for (index, node) in graph.nodes.iter().enumerate() {
        let title = if node.note.is_empty() { node.title.clone() } else { format!("{} ({})", node.title, node.note) };
        let lines = [&title].into_iter().chain(node.lines.iter().map(|line| &line.text));
        let label: String = lines.map(|line| escaped(line) + "\\l").collect();
        let fill = match node.change {
            Some(Change::Added) => ", fillcolor=\"#d5f3dc\"",
            Some(Change::Changed) => ", fillcolor=\"#fdeec0\"",
            None => "",
        };
        let border = if node.loop_depth > 0 { ", color=\"#7c3fc4\", penwidth=2" } else { "" };
        dot += &format!("  n{index} [label=\"{label}\"{fill}{border}];\n");
    }
    for edge in &graph.edges {
        let style = if edge.is_back { ", style=dashed, color=\"#7c3fc4\"" } else { "" };
        dot += &format!("  n{} -> n{} [label=\"{}\"{style}];\n", edge.from, edge.to, escaped(&edge.label));
    }
    dot + "}\n"
}
