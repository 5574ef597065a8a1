//! Gives every loop a single entry, as WebAssembly's control flow demands.
//!
//! A cycle with several entries gets a dispatcher: each edge to an entry instead puts a number in a local and goes to
//! the dispatcher, which branches on it. No code is copied, so the function grows by two small blocks for each entry.
//! Inner cycles are found by searching each component again without its entries (Steensgaard, "Sequentializing
//! Program Dependence Graphs for Irreducible Programs"). If that nests too deeply, one dispatcher serves all the
//! cycles of a component.

use llathe_ir::Sort;
use llathe_ir::graph::SccFinder;

use super::Flow;
use crate::code::{Exit, Op, Test};
use crate::graph::{self, Groups, NONE};

/// How many times over the graph may be searched.
const SEARCHES: usize = 24;
/// The most targets of one `br_table`, safely below what engines accept.
const MOST_TARGETS: usize = 65_000;

/// The blocks must be in reverse postorder; afterwards they are not.
pub(super) fn make_reducible(flow: &mut Flow) {
    let count = flow.blocks.len();
    let mut finder = Finder {
        predecessors: graph::predecessors(flow.blocks.iter().map(|block| block.exit.targets())),
        sccs: SccFinder::new(count),
        region: vec![0; count],
        regions: 1,
        is_entry: vec![false; count],
    };
    let size = |flow: &Flow, blocks: &[u32]| blocks.iter().map(|&block| 1 + flow.targets(block).len()).sum::<usize>();
    let everything: Vec<u32> = (0..count as u32).collect();
    let mut budget = 10_000 + SEARCHES * size(flow, &everything);
    let mut detours = Vec::new();
    let mut work = std::collections::VecDeque::from([everything]);
    while let Some(blocks) = work.pop_front() {
        for component in finder.cycles(flow, &blocks) {
            budget = budget.saturating_sub(size(flow, &component));
            let entries = finder.mark_entries(&component, budget == 0);
            if entries.len() > 1 {
                let id = finder.region[component[0] as usize];
                let sources = entries
                    .iter()
                    .flat_map(|&entry| finder.predecessors.of(entry).iter().map(move |&source| (source, entry)));
                let edges =
                    sources.map(|(source, entry)| (source, entry, finder.region[source as usize] == id)).collect();
                detours.push(Detour { entries, edges });
            }
            if budget > 0 {
                work.push_back(component);
            }
        }
    }
    reroute(flow, &detours);
}

/// The entries of one cycle, and each edge to them as its source, its target and whether it starts inside the cycle.
struct Detour {
    entries: Vec<u32>,
    edges: Vec<(u32, u32, bool)>,
}

struct Finder {
    predecessors: Groups,
    sccs: SccFinder,
    /// The innermost component found so far for each block.
    region: Vec<u32>,
    regions: u32,
    /// Edges to these blocks are left out of later searches.
    is_entry: Vec<bool>,
}

impl Finder {
    /// The SCCs of more than one block among `blocks`, which are one region, in topological order.
    fn cycles(&mut self, flow: &Flow, blocks: &[u32]) -> Vec<Vec<u32>> {
        let outer = self.region[blocks[0] as usize];
        let is_searched = |&block: &u32| self.region[block as usize] == outer && !self.is_entry[block as usize];
        let successors = |block| flow.targets(block).iter().copied().filter(is_searched);
        let mut cycles = Vec::new();
        self.sccs.search(blocks.iter().copied().filter(is_searched), successors, |scc| {
            cycles.extend((scc.len() > 1).then(|| scc.to_vec()));
        });
        cycles.reverse();
        for cycle in &mut cycles {
            cycle.sort_values();
            cycle.iter().for_each(|&block| self.region[block as usize] = self.regions);
            self.regions += 1;
        }
        cycles
    }

    /// With `flatten`, the targets of backward edges count too, so that no cycle is left without an entry.
    fn mark_entries(&mut self, component: &[u32], flatten: bool) -> Vec<u32> {
        let id = self.region[component[0] as usize];
        let is_entry = |&block: &u32| {
            let enters = |&source: &u32| self.region[source as usize] != id || flatten && source > block;
            self.predecessors.of(block).iter().any(enters)
        };
        let entries: Vec<u32> = component.iter().copied().filter(is_entry).collect();
        entries.iter().for_each(|&entry| self.is_entry[entry as usize] = true);
        entries
    }
}

fn reroute(flow: &mut Flow, detours: &[Detour]) {
    let count = flow.blocks.len();
    let label = flow.scratch(false);
    let mut replacements = Vec::new();
    for Detour { entries, edges } in detours {
        let dispatcher = add_dispatcher(flow, label, entries);
        // Edges from inside and outside do not share a block, which would be a second entry.
        let mut setters = vec![[NONE; 2]; entries.len()];
        for &(source, entry, inside) in edges {
            let number = entries.partition_point(|&other| other < entry);
            let setter = &mut setters[number][usize::from(inside)];
            if *setter == NONE {
                *setter = flow.add(vec![Op::I32(number as i32), Op::Set(label)], Exit::Jump(dispatcher));
            }
            replacements.push((source, entry, *setter));
        }
    }
    replacements.sort_values();
    for (source, block) in (0..).zip(&mut flow.blocks[..count]) {
        for target in block.exit.targets_mut() {
            if let Ok(found) = replacements.binary_search_by_key(&(source, *target), |&(from, to, _)| (from, to)) {
                *target = replacements[found].2;
            }
        }
    }
}

fn add_dispatcher(flow: &mut Flow, label: u32, entries: &[u32]) -> u32 {
    if let &[zero, one] = entries {
        return flow.add(vec![Op::Get(label)], Exit::Branch(Test::NONZERO, [one, zero]));
    }
    let mut next = None;
    for (index, chunk) in entries.chunks(MOST_TARGETS).enumerate().rev() {
        let mut ops = vec![Op::Get(label)];
        if index > 0 {
            ops.extend([Op::I32((index * MOST_TARGETS) as i32), Op::Plain(crate::code::opcode::SUB.0)]);
        }
        next = Some(flow.add(ops, Exit::Table(chunk.iter().copied().chain(next).collect())));
    }
    next.expect("a cycle has an entry")
}
