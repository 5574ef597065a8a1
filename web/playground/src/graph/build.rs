//! Makes graphs from what a trace gives.

use llathe_driver::trace::{CallGraph, Snapshot, SnapshotBlock};
use llathe_ir::graph::SccFinder;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Change, Edge, Graph, Line, Node};
use crate::bridge::compiler::Trace;
use crate::state::{GraphKind, Hiding};
use crate::text::diff::Row;
use crate::text::names;

/// A graph of the blocks of the second snapshot. `rows` line it up with the first.
pub fn blocks(kind: GraphKind, function: &str, [before, after]: &[Snapshot; 2], rows: &[Row], hiding: Hiding) -> Graph {
    let differing = |side: usize| rows.iter().filter(|row| !row.is_same).filter_map(|row| row.lines[side]).collect();
    let [removed, added]: [FxHashSet<usize>; 2] = [differing(0), differing(1)];
    let old_blocks: FxHashMap<_, _> = before.blocks.iter().map(|block| (block.id, block)).collect();
    let text: Vec<_> = after.text.lines().collect();
    let span = |block: &SnapshotBlock| block.first_line - 1..block.last_line;

    let node = |(index, block): (usize, &SnapshotBlock)| {
        let line = |at: usize| {
            let shown = hiding.apply(text.get(at)?).filter(|line| line.starts_with(' '))?;
            Some(Line {
                text: names::printable(shown.strip_prefix("  ").unwrap_or(&shown)),
                is_changed: added.contains(&at),
            })
        };
        let is_changed = |old: &SnapshotBlock| {
            span(old).any(|at| removed.contains(&at)) || span(block).any(|at| added.contains(&at))
        };
        let innermost = block.innermost_loop.map(|index| &after.loops[index]);
        let note = match innermost {
            Some(it) if it.header == index && it.depth > 1 => format!("loop header, depth {}", it.depth),
            Some(it) if it.header == index => "loop header".into(),
            _ if !block.reachable => "unreachable".into(),
            _ => String::new(),
        };
        Node {
            key: block.id.to_string(),
            title: names::printable(&format!("%{}", block.name)),
            note,
            lines: span(block).filter_map(line).collect(),
            change: old_blocks
                .get(&block.id)
                .map_or(Some(Change::Added), |old| is_changed(old).then_some(Change::Changed)),
            loop_depth: innermost.map_or(0, |it| it.depth),
            is_faint: !block.reachable,
        }
    };
    let mut nodes: Vec<_> = after.blocks.iter().enumerate().map(node).collect();

    let tree = |parent: &dyn Fn(&SnapshotBlock) -> Option<usize>| {
        let edge = |(to, block)| Some(Edge { from: parent(block)?, to, label: String::new(), is_back: false });
        after.blocks.iter().enumerate().filter_map(edge).collect()
    };
    let (name, edges) = match kind {
        GraphKind::Dominators => ("Dominator tree", tree(&|block| block.dominator)),
        GraphKind::PostDominators => {
            // The tree's root stands for all the ways out of the function.
            let exit = nodes.len();
            nodes.extend((exit > 0).then(|| Node {
                key: "exit".into(),
                title: "exit".into(),
                is_faint: true,
                ..Node::default()
            }));
            ("Post-dominator tree", tree(&|block| block.post_dominator.or(Some(exit))))
        }
        _ => ("Control-flow graph", (0..after.blocks.len()).flat_map(|from| branches(after, from)).collect()),
    };
    Graph { title: format!("{name} of {function}"), nodes, edges, sideways: false }
}

/// One edge to each successor, with the labels of all the cases that go there.
fn branches(function: &Snapshot, from: usize) -> Vec<Edge> {
    let block = &function.blocks[from];
    let loops = || std::iter::successors(block.innermost_loop, |&index| function.loops[index].parent);
    let (mut edges, mut positions) = (Vec::<Edge>::new(), FxHashMap::default());
    for successor in &block.successors {
        let to = successor.block;
        let at = *positions.entry(to).or_insert(edges.len());
        if at == edges.len() {
            edges.push(Edge {
                from,
                to,
                label: String::new(),
                is_back: loops().any(|index| function.loops[index].header == to),
            });
        }
        let label = &mut edges[at].label;
        label.extend(
            successor
                .label
                .iter()
                .flat_map(|text| [if label.is_empty() { "" } else { ", " }, text])
                .collect::<Vec<_>>(),
        );
    }
    edges
}

pub fn calls(trace: &Trace, step: i32, graph: &CallGraph) -> Graph {
    let (mut nodes, mut edges) = (Vec::new(), Vec::new());
    let sccs = sccs(graph);
    for (from, node) in graph.nodes.iter().enumerate() {
        let function = node.function.map(|index| &trace.functions[index]);
        let closes = |to: usize| sccs[to] == sccs[from];
        let is_recursive = node.callees.iter().any(|&to| closes(to));
        let notes = [
            (node.is_alias, "alias"),
            (function.is_none() && !node.is_alias, "declared"),
            (is_recursive, "recursive"),
            (node.calls_indirectly, "calls indirectly"),
        ];
        nodes.push(Node {
            key: node.name.clone(),
            title: node.function.map_or_else(|| names::readable(&node.name), |index| trace.labels[index].clone()),
            note: notes.iter().filter(|note| note.0).map(|note| note.1).collect::<Vec<_>>().join(", "),
            lines: Vec::new(),
            change: function.filter(|it| it.changes.iter().any(|change| change.step == step)).map(|_| Change::Changed),
            loop_depth: is_recursive.into(),
            is_faint: function.is_none(),
        });
        edges.extend(node.callees.iter().map(|&to| Edge { from, to, label: String::new(), is_back: closes(to) }));
    }
    Graph { title: "Call graph".into(), nodes, edges, sideways: true }
}

/// The SCC of each function, named by its first member.
fn sccs(graph: &CallGraph) -> Vec<u32> {
    let mut sccs = vec![0; graph.nodes.len()];
    let callees = |node: u32| graph.nodes[node as usize].callees.iter().map(|&callee| callee as u32);
    SccFinder::new(sccs.len()).search(0..sccs.len() as u32, callees, |members| {
        members.iter().for_each(|&member| sccs[member as usize] = members[0]);
    });
    sccs
}
