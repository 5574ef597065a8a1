//! Graphs of a function or a module, apart from how they are drawn.

mod build;
pub mod dot;
pub mod geometry;

pub use build::{blocks, calls};

#[derive(Clone, Default)]
pub struct Graph {
    pub title: String,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub sideways: bool,
}

#[derive(Clone, Default)]
pub struct Node {
    /// Names the same block or function at every step.
    pub key: String,
    pub title: String,
    /// A few words beside the title.
    pub note: String,
    pub lines: Vec<Line>,
    pub change: Option<Change>,
    pub loop_depth: u32,
    /// Unreachable, or only declared.
    pub is_faint: bool,
}

#[derive(Clone)]
pub struct Line {
    pub text: String,
    pub is_changed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Added,
    Changed,
}

#[derive(Clone)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: String,
    /// Whether it closes a loop or a recursion.
    pub is_back: bool,
}

impl Graph {
    /// The nodes nearest to one, as many as fit within the limits, and the edges between them.
    pub fn around(&self, centre: usize, most_nodes: usize, most_edges: usize) -> Self {
        if self.nodes.len() <= most_nodes && self.edges.len() <= most_edges {
            return self.clone();
        }
        let mut neighbours = vec![Vec::new(); self.nodes.len()];
        self.edges.iter().for_each(|edge| neighbours[edge.from].push(edge.to));
        self.edges.iter().for_each(|edge| neighbours[edge.to].push(edge.from));
        let mut is_kept = vec![false; self.nodes.len()];
        let (mut waiting, mut nodes, mut edges) = (std::collections::VecDeque::from([centre]), 0, 0);
        while let Some(node) = waiting.pop_front().filter(|_| nodes < most_nodes && edges < most_edges) {
            if !std::mem::replace(&mut is_kept[node], true) {
                nodes += 1;
                edges += neighbours[node].iter().filter(|&&other| is_kept[other]).count();
                waiting.extend(&neighbours[node]);
            }
        }
        let kept: Vec<_> = (0..self.nodes.len()).filter(|&node| is_kept[node]).collect();
        let moved = |edge: &Edge| {
            let (from, to) = (kept.binary_search(&edge.from).ok()?, kept.binary_search(&edge.to).ok()?);
            Some(Edge { from, to, ..edge.clone() })
        };
        Self {
            title: self.title.clone(),
            nodes: kept.iter().map(|&node| self.nodes[node].clone()).collect(),
            edges: self.edges.iter().filter_map(moved).collect(),
            sideways: self.sideways,
        }
    }
}
