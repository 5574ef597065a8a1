//! Whether a loop is likely to matter enough to be written twice.
//!
//! Most loops that can be vectorized are short, or lie deep in the branches of a large function, and their vector
//! form is bytes for nothing. The estimate follows the branches that dominate the loop.

use llathe_ir::graph::DomTree;
use llathe_ir::{AttrKind, Block, Function, Op};

use crate::analysis::Loop;
use crate::analysis::heat::unlikely_edges;

/// How often a loop is taken to run if nothing bounds it: any, one that is most of the code around it, and an outer one.
const USUAL_TRIPS: u64 = 48;
const LONG_TRIPS: u64 = 256;
const OUTER_TRIPS: f32 = 8.0;
/// One in so many times, a branch goes the way that the program calls unlikely.
const UNLIKELY: f32 = 64.0;
/// Nesting makes up for branches, but says little more.
const MAX_PER_CALL: f32 = 2.0;
/// How many instructions a vector loop has to save in one call for each that it adds.
const SAVED_PER_ADDED: f32 = 10.0;
/// How many dominators are followed, and how many blocks of the enclosing loop are counted.
const MAX_BLOCKS: usize = 200;

#[derive(Clone, Copy)]
pub(super) struct Frequency {
    pub trips: u64,
    /// How often the loop is entered in one call.
    per_call: f32,
    /// The instructions that run beside it each time it is entered: those of the enclosing loop or the function.
    beside: f32,
}

impl Frequency {
    pub(super) fn of(f: Function<'_>, target: Loop<'_>, own_size: u32, tree: &DomTree) -> Self {
        let (mut per_call, mut share, mut current) = (1.0, None, target);
        let dominators = std::iter::successors(tree.parent(target.header()), |&block| tree.parent(block));
        for block in dominators.take(MAX_BLOCKS) {
            if let Some(outer) = current.parent().filter(|outer| outer.header() == block) {
                share.get_or_insert(per_call);
                (per_call, current) = (per_call * OUTER_TRIPS, outer);
            } else if current.preheader() != Some(block) {
                // The test ahead of a preheader is taken to be the loop's own.
                per_call /= ways(f, tree, block);
            }
        }
        let own = |block| f.block_insts(block).count();
        let size = match target.parent() {
            Some(outer) => outer.blocks().iter().take(MAX_BLOCKS).map(|&block| own(block)).sum(),
            None => f.inst_count(),
        };
        // About half of them run.
        let beside = size as f32 / 2.0 / share.unwrap_or(per_call);
        let trips = if 3 * own_size as usize >= size { LONG_TRIPS } else { USUAL_TRIPS };
        Self { trips, per_call: if f.has_attr(AttrKind::Cold) { 0.0 } else { per_call.min(MAX_PER_CALL) }, beside }
    }

    /// Whether it pays to add instructions that save so many each time the loop is entered.
    pub(super) fn is_worth(&self, saved: u64, added: u32) -> bool {
        saved as f32 >= self.beside && saved as f32 * self.per_call >= SAVED_PER_ADDED * added as f32
    }
}

/// Of how many equally likely ways the one to a block is. Going round a loop and returning early do not count.
fn ways(f: Function<'_>, tree: &DomTree, block: Block) -> f32 {
    let Some(from) = f.single_predecessor(block) else { return 1.0 };
    let mut unlikely = unlikely_edges(f, f.terminator(from));
    let weight = |other: Block| {
        let leaves =
            matches!(f.op(f.terminator(other)), Op::Ret | Op::Unreachable) || f.op(f.first_non_phi(other)).is_pad();
        match unlikely.next() == Some(true) {
            true if other == block => UNLIKELY,
            false if other == block || !leaves && !tree.dominates(other, from) => 1.0,
            _ => 0.0,
        }
    };
    f.successors(from).take(16).map(weight).sum::<f32>().max(1.0)
}
