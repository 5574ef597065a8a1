//! Dominance frontiers (Cooper, Harvey and Kennedy, "A simple, fast dominance algorithm").

use cranelift_entity::SecondaryMap;
use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::{Block, Function};
use smallvec::SmallVec;

use crate::{Analyses, Analysis, Dependence};

/// The frontiers may have this many entries, and so many more for each block. Some graphs have quadratically many.
const ALLOWANCE: usize = 50_000;
const PER_BLOCK: usize = 16;

/// For each reachable block, the joins where its dominance ends, unless they are too many.
pub(crate) struct DominanceFrontiers(Option<SecondaryMap<Block, SmallVec<[Block; 4]>>>);

impl DominanceFrontiers {
    pub(crate) fn of(&self, block: Block) -> Option<&[Block]> {
        Some(&self.0.as_ref()?[block])
    }
}

impl Analysis for DominanceFrontiers {
    const DEPENDS_ON: Dependence = Dependence::Graph;

    fn compute(f: Function<'_>, analyses: &mut Analyses) -> Self {
        let (cfg, tree) = (analyses.get::<Cfg>(f), analyses.get::<DomTree>(f));
        let mut frontiers = SecondaryMap::<Block, SmallVec<[Block; 4]>>::with_capacity(f.block_id_bound());
        let mut budget = ALLOWANCE + PER_BLOCK * cfg.reverse_postorder().len();
        for &join in cfg.reverse_postorder() {
            let top = tree.parent(join);
            for &pred in cfg.predecessors(join) {
                let mut runner = Some(pred);
                while let Some(block) = runner.filter(|&block| runner != top && frontiers[block].last() != Some(&join))
                {
                    let Some(left) = budget.checked_sub(1) else { return Self(None) };
                    budget = left;
                    frontiers[block].push(join);
                    runner = tree.parent(block);
                }
            }
        }
        Self(Some(frontiers))
    }
}
