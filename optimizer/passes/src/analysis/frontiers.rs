//! Dominance frontiers (Cooper, Harvey and Kennedy, "A simple, fast dominance algorithm").

use cranelift_entity::SecondaryMap;
use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::{Block, Function};
use smallvec::SmallVec;

use crate::{Analyses, Analysis, Dependence};

/// For each reachable block, the joins where its dominance ends.
pub(crate) struct Frontiers(SecondaryMap<Block, SmallVec<[Block; 4]>>);

impl Frontiers {
    pub(crate) fn of(&self, block: Block) -> &[Block] {
        &self.0[block]
    }
}

impl Analysis for Frontiers {
    const DEPENDS_ON: Dependence = Dependence::Graph;

    fn compute(f: Function<'_>, analyses: &mut Analyses) -> Self {
        let (cfg, tree) = (analyses.get::<Cfg>(f), analyses.get::<DomTree>(f));
        let mut frontiers = SecondaryMap::<Block, SmallVec<[Block; 4]>>::with_capacity(f.block_id_bound());
        for &join in cfg.reverse_postorder() {
            let top = tree.parent(join);
            for &pred in cfg.predecessors(join) {
                let mut runner = Some(pred);
                while let Some(block) = runner.filter(|&block| runner != top && frontiers[block].last() != Some(&join))
                {
                    frontiers[block].push(join);
                    runner = tree.parent(block);
                }
            }
        }
        Self(frontiers)
    }
}
