//! Finds the blocks where a variable may need a phi.
//!
//! Two sets will do: the iterated dominance frontier of its stores (Cytron et al.), and the joins where it is live
//! (Braun et al., "Simple and efficient construction of static single assignment form"). Either may cover most of a
//! function while the other is tiny, so both are searched under a limit that grows until one is complete.
//!
//! Where both are large for thousands of variables, the phis themselves would be quadratic in number. Past a budget,
//! such variables stay in memory.

use llathe_ir::{Block, Function};
use rustc_hash::FxHashSet;

use super::{Promoter, Site};

/// The edges that any variable may look at, and how many more for each of its accesses.
const ALLOWANCE: usize = 64;
const PER_ACCESS: usize = 8;

/// The edges that all variables of `f` may look at beyond that. The phis of earlier passes count against it.
fn budget(f: Function<'_>) -> usize {
    let phis = f.blocks().flat_map(|block| f.phis(block));
    let (count, entries) = phis.fold((0, 0), |(count, entries), phi| (count + 1, entries + f.incoming(phi).len()));
    (100_000 + 8 * (f.inst_count() - count)).saturating_sub(entries)
}

impl Promoter {
    /// Adds the joins to the sites, which are those of the writes so far. Gives up if that takes too long.
    pub(super) fn add_join_sites(&mut self, f: Function<'_>) -> bool {
        if let [only] = self.sites[..] {
            let mut blocks = self.exposed_loads.iter().map(|&load| f.block_of(load));
            if blocks.all(|block| block != only.block && self.tree.dominates(only.block, block)) {
                return true;
            }
        }
        let (writes, allowance) = (self.sites.len(), ALLOWANCE + PER_ACCESS * self.accesses.len());
        let mut limit = allowance;
        loop {
            for search in [Self::join_at_frontiers, Self::join_where_live] {
                if let Some(left) = search(self, f, limit) {
                    self.budget = self.budget.map(|budget| budget - (limit - left).saturating_sub(allowance));
                    return true;
                }
                self.sites.truncate(writes);
                self.sites.iter_mut().for_each(|site| site.joins = false);
            }
            let most = allowance + *self.budget.get_or_insert_with(|| budget(f));
            if limit == most {
                self.budget = Some(0);
                return false;
            }
            limit = limit.saturating_mul(4).min(most);
        }
    }

    /// Like the next, gives the steps that are left, unless they run out.
    fn join_at_frontiers(&mut self, _: Function<'_>, mut steps: usize) -> Option<usize> {
        let mut next = 0;
        while let Some(&Site { block, .. }) = self.sites.get(next) {
            next += 1;
            let len = self.frontiers.of(block)?.len();
            steps = steps.checked_sub(len)?;
            for index in 0..len {
                let join = self.frontiers.of(block)?[index];
                if self.mark_join(join) {
                    steps = steps.checked_sub(self.cfg.predecessors(join).len())?;
                }
            }
        }
        Some(steps)
    }

    fn join_where_live(&mut self, f: Function<'_>, mut steps: usize) -> Option<usize> {
        let mut work: Vec<Block> = self.exposed_loads.iter().map(|&load| f.block_of(load)).collect();
        let mut live = FxHashSet::default();
        while let Some(block) = work.pop() {
            if live.insert(block) {
                let preds = self.cfg.predecessors(block);
                steps = steps.checked_sub(preds.len())?;
                let writes = |pred| self.site_at(pred).is_some_and(|site| self.sites[site].last_write.is_some());
                work.extend(preds.iter().filter(|&&pred| !writes(pred)));
                if preds.len() > 1 {
                    self.mark_join(block);
                }
            }
        }
        Some(steps)
    }

    fn site_at(&self, block: Block) -> Option<usize> {
        Some(self.site_of[block] as usize).filter(|&index| self.sites.get(index).is_some_and(|it| it.block == block))
    }

    /// Says whether `block` was no join before.
    fn mark_join(&mut self, block: Block) -> bool {
        let index = self.site_at(block).unwrap_or_else(|| {
            self.site_of[block] = self.sites.len() as u32;
            self.sites.push(Site { block, joins: false, phi: None, last_write: None });
            self.sites.len() - 1
        });
        !std::mem::replace(&mut self.sites[index].joins, true)
    }
}
