//! Pairs across blocks: diamonds and fanouts, with or without raising.
//!
//! One search serves all three. It spreads from an incref through blocks that release nothing, and stops at blocks
//! whose first release is a decref of the same object. If every edge into the blocks that it saw comes from the incref
//! or a block that it went through, then each run of the incref is followed by one of those decrefs, and each of them
//! follows a run of the incref.
//!
//! Numba leaks its references when it raises, so a path that raises needs no decref. That holds only if the path goes
//! on to leave the function without counting, and no pointer is stored on it: that place might own the reference.

use std::collections::VecDeque;

use cranelift_entity::SecondaryMap;
use llathe_ir::graph::{Cfg, PostDomTree};
use llathe_ir::{Block, Editor, Function};
use rustc_hash::FxHashSet;

use super::events::{Event, Events, Kind, NULL, Object, flood};
use super::{RefPrune, RefPruneStats, RefPruneSubpasses as Subpasses};
use crate::PassContext;

/// All searches in a function together follow at most this many edges, and this many more for each instruction.
const BASE_BUDGET: usize = 1 << 20;
const BUDGET_PER_INST: usize = 128;

#[derive(Clone, Default)]
struct Node {
    /// The decrefs and other releases, in order.
    releases: VecDeque<Event>,
    /// Whether a path may end here by raising.
    ends_by_raising: bool,
    /// The last search that saw the block.
    search: u32,
    /// The number of edges by which that search came here.
    entries: usize,
}

/// What a successful search found.
struct Region {
    /// The blocks that start with the matching decrefs.
    tails: Vec<Block>,
    raises: bool,
    size: usize,
}

pub(super) struct Regions {
    options: RefPrune,
    nodes: SecondaryMap<Block, Node>,
    search: u32,
    budget: usize,
}

impl Regions {
    pub(super) fn new(f: Function<'_>, options: RefPrune) -> Self {
        Self { options, nodes: SecondaryMap::new(), search: 0, budget: BASE_BUDGET + BUDGET_PER_INST * f.inst_count() }
    }

    /// Tries every incref once.
    pub(super) fn prune(
        &mut self,
        ed: &mut Editor<'_>,
        context: &mut PassContext<'_>,
        events: &mut Events,
        backwards: bool,
    ) -> RefPruneStats {
        let mut stats = RefPruneStats::default();
        if Subpasses::PER_BLOCK.contains(self.options.subpasses) {
            return stats;
        }
        let cfg = context.analysis::<Cfg>(ed.view());
        self.index(&cfg, events);
        let mut order: Vec<Event> =
            cfg.reverse_postorder().iter().flat_map(|&block| events.blocks[block].list.clone()).collect();
        if backwards {
            order.reverse();
        }
        for Event { inst, kind } in order {
            let Kind::Incref(object) = kind else { continue };
            let home = ed.block_of(inst);
            if self.nodes[home].releases.back().is_some_and(|release| ed.comes_before(inst, release.inst)) {
                continue;
            }
            let Some(region) = self.search(ed.view(), &cfg, home, object) else { continue };
            let is_diamond = || context.analysis::<PostDomTree>(ed.view()).post_dominates(region.tails[0], home);
            let Some(counter) = self.counter(&mut stats, &region, is_diamond) else { continue };
            *counter += 1 + region.tails.len() as u64;
            ed.erase(inst);
            for tail in region.tails {
                ed.erase(self.nodes[tail].releases.pop_front().expect("a tail starts with a decref").inst);
            }
        }
        events.blocks.values_mut().for_each(|block| block.list.retain(|event| ed.is_placed(event.inst)));
        stats
    }

    fn runs(&self, subpass: Subpasses) -> bool {
        self.options.subpasses.intersects(subpass)
    }

    fn index(&mut self, cfg: &Cfg, events: &Events) {
        let blocks = || cfg.reverse_postorder().iter().copied();
        let is_busy = |&block: &Block| {
            events.blocks[block].publishes || events.blocks[block].list.iter().any(|event| event.kind != Kind::Use)
        };
        let leads_to_busy = flood(blocks().filter(is_busy), |block| cfg.predecessors(block).iter().copied());
        let may_raise = self.runs(Subpasses::FANOUT_RAISE);
        for block in blocks() {
            let is_release = |event: &Event| !matches!(event.kind, Kind::Use | Kind::Incref(_) | Kind::Decref(NULL));
            let node = &mut self.nodes[block];
            node.releases = events.blocks[block].list.iter().copied().filter(is_release).collect();
            node.ends_by_raising =
                may_raise && events.blocks[block].raises && !leads_to_busy[block] && !events.published[block];
        }
    }

    fn search(&mut self, f: Function<'_>, cfg: &Cfg, home: Block, object: Object) -> Option<Region> {
        self.search += 1;
        let mut region = Region { tails: Vec::new(), raises: false, size: 1 };
        let (mut through, mut closed) = (vec![home], Vec::new());
        while let Some(from) = through.pop() {
            f.successors(from).next()?;
            for block in f.successors(from) {
                self.budget = self.budget.checked_sub(1)?;
                let node = &mut self.nodes[block];
                if std::mem::replace(&mut node.search, self.search) == self.search {
                    node.entries += 1;
                    continue;
                }
                node.entries = 1;
                region.size += 1;
                match node.releases.front() {
                    _ if block == home => return None,
                    // Other paths may join one that raises, since nothing is removed there.
                    _ if node.ends_by_raising => region.raises = true,
                    Some(first) if first.kind == Kind::Decref(object) => region.tails.push(block),
                    Some(_) => return None,
                    None => through.push(block),
                }
                closed.extend((!node.ends_by_raising).then_some(block));
                if !self.may_be_diamond(&region) && !self.may_be_fanout(&region) {
                    return None;
                }
            }
        }
        // An edge from outside matters only if it leads on to one of the decrefs.
        let is_entered = |&block: &Block| self.nodes[block].entries != cfg.predecessors(block).len();
        (!region.tails.is_empty() && !self.leads_to_tail(f, &region, closed.into_iter().filter(is_entered).collect()))
            .then_some(region)
    }

    /// Whether one of `blocks`, which the last search saw, is or leads to one of its tails.
    fn leads_to_tail(&self, f: Function<'_>, region: &Region, mut blocks: Vec<Block>) -> bool {
        if !region.raises {
            return !blocks.is_empty();
        }
        let mut seen = FxHashSet::default();
        while let Some(block) = blocks.pop() {
            if !self.nodes[block].releases.is_empty() {
                return true;
            }
            blocks.extend(f.successors(block).filter(|&next| !self.nodes[next].ends_by_raising && seen.insert(next)));
        }
        false
    }

    fn may_be_diamond(&self, region: &Region) -> bool {
        self.runs(Subpasses::DIAMOND) && region.tails.len() <= 1 && !region.raises
    }

    fn may_be_fanout(&self, region: &Region) -> bool {
        self.runs(Subpasses::FANOUT | Subpasses::FANOUT_RAISE) && region.size <= self.options.subgraph_limit
    }

    /// The counter of the first subpass that runs and takes `region`.
    fn counter<'s>(
        &self,
        stats: &'s mut RefPruneStats,
        region: &Region,
        is_diamond: impl FnOnce() -> bool,
    ) -> Option<&'s mut u64> {
        if self.may_be_diamond(region) && is_diamond() {
            Some(&mut stats.diamond)
        } else if self.runs(Subpasses::FANOUT) && !region.raises {
            self.may_be_fanout(region).then_some(&mut stats.fanout)
        } else {
            self.may_be_fanout(region).then_some(&mut stats.fanout_raise)
        }
    }
}
